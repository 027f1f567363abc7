// Modules that the build puts beside the bundles.

declare module "#built/*" {
  export const createGlue: () => import("./engine/modules.js").Glue;
  export const instantiate: (imports: object) => object;
}

declare module "#built/report-assets.js" {
  export const script: string;
  export const style: string;
}
