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

export async function download(
  svg: SVGSVGElement,
  name: string,
  format: "svg" | "png",
): Promise<void> {
  // XML has no way to write control characters, and users' text may hold some.
  const source = new XMLSerializer().serializeToString(svg).replace(/\p{Cc}/gu, " ");
  const blob =
    format === "png" ? await toPng(svg, source) : new Blob([source], { type: "image/svg+xml" });
  if (!blob) return;
  Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: `${name}.${format}`,
  }).click();
}
