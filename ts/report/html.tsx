import { renderToString } from "preact-render-to-string";
import { contentOf } from "./content.js";
import type { Summary } from "./summary.js";

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:";

/**
 * The report of an analysis as one HTML page that opens offline.
 *
 * @example
 * await writeFile("report.html", await renderReport(result));
 */
export async function renderReport(summary: Summary): Promise<string> {
  const { script, style } = await import("#built/report-assets.js");
  const { name, view, data } = contentOf(summary);
  const title = renderToString(
    <title>
      {name}
      {summary.file && ` of ${summary.file}`}
    </title>,
  );
  // With no "<" left in the data, users' text cannot end the script element.
  const json = JSON.stringify(data ?? {}).replaceAll("<", "\\u003c");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
${title}
<style>${style}</style>
</head>
<body>
<main>${renderToString(view)}</main>
<script type="application/json" id="figure-data">${json}</script>
<script>${script}</script>
</body>
</html>
`;
}
