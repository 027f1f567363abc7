// Modules that the build puts beside the bundles.

declare module "#built/backend-wasm.js" {
  export const createGlue: () => import("./engine/backends.js").Glue;
}

declare module "#built/backend-js.js" {
  export const createGlue: () => import("./engine/backends.js").Glue;
  export const instantiate: (imports: object) => object;
}

declare module "#built/report-assets.js" {
  export const script: string;
  export const style: string;
}
