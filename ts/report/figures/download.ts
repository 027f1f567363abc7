/** At a page's width, this prints at more than 300 dots per inch. */
const PNG_SCALE = 3;
/** Browsers refuse a larger canvas. */
const MOST_PIXELS = 16_000;

async function toPng(svg: SVGSVGElement, source: string): Promise<Blob | null> {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(source)}`;
  await image.decode();
  const { width, height } = svg.viewBox.baseVal;
  const scale = Math.min(PNG_SCALE, MOST_PIXELS / Math.max(width, height));
  const canvas = Object.assign(document.createElement("canvas"), {
    width: scale * width,
    height: scale * height,
  });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

export function svgSource(svg: SVGSVGElement): string {
  // XML has no way to write control characters, and users' text may hold some.
  return new XMLSerializer().serializeToString(svg).replace(/\p{Cc}/gu, " ");
}

export function saveBlob(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The browser may ask where to save before it reads the blob.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}

export async function download(
  svg: SVGSVGElement,
  name: string,
  format: "svg" | "png",
): Promise<void> {
  const source = svgSource(svg);
  const blob =
    format === "png" ? await toPng(svg, source) : new Blob([source], { type: "image/svg+xml" });
  if (blob) saveBlob(blob, `${name}.${format}`);
}
