// Serves the browser app on the loopback address.
import { once } from "node:events";
import { createReadStream, readdirSync, statSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { pipeline } from "node:stream";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { InputError } from "../engine/errors.js";
import { checkOptions, wholeNumber } from "../engine/options.js";
import { number } from "./options.js";

const SITE = fileURLToPath(new URL("app", import.meta.url));
const DEFAULT_PORT = 8080;

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".csv": "text/csv; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** A request is only ever compared with the site's file names, and never becomes a path. */
function serving(folder: string): RequestListener {
  const names = readdirSync(folder);
  return ({ method, url = "", headers }, response) => {
    const [path] = url.split("?");
    const name = names.find((file) => `/${file}` === (path === "/" ? "/index.html" : path));
    const stats = name && statSync(join(folder, name), { throwIfNoEntry: false });
    if (method !== "GET" && method !== "HEAD")
      return void response.writeHead(405, { allow: "GET, HEAD" }).end();
    if (!stats) return void response.writeHead(404).end("There is no such page.\n");
    const etag = `"${stats.size}-${stats.mtimeMs}"`;
    if (headers["if-none-match"] === etag) return void response.writeHead(304, { etag }).end();
    response.writeHead(200, {
      "content-type": TYPES[extname(name)] ?? "application/octet-stream",
      "content-length": stats.size,
      "cache-control": "no-cache",
      "x-content-type-options": "nosniff",
      etag,
    });
    // A browser that leaves early is no fault.
    pipeline(createReadStream(join(folder, name)), response, () => {});
  };
}

async function serve({ port = DEFAULT_PORT }: { port?: number }): Promise<void> {
  checkOptions({ port }, { port: wholeNumber(0, 65_535) });
  const server = createServer(serving(SITE)).listen(port, "127.0.0.1");
  await once(server, "listening").catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EADDRINUSE" && error.code !== "EACCES") throw error;
    const why = error.code === "EACCES" ? "needs more rights" : "is in use";
    throw new InputError(`Port ${port} ${why}. Give another --port, or --port 0 for any free one.`);
  });
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  console.error("Open that address in a browser. Your data stay in it. Ctrl+C stops the server.");
  console.error(`To host the app elsewhere, copy the folder ${SITE}`);
}

export function addApp(program: Command): void {
  program
    .command("app")
    .description("serve the browser app, which runs every analysis without a command")
    .option("--port <n>", `on 127.0.0.1; 0 takes any free one (default: ${DEFAULT_PORT})`, number)
    .action(serve);
}
