/**
 * A worker that is loaded from an address obeys only the policy in its own headers, which a static
 * host does not send. One that starts from a blob inherits the page's content security policy.
 */
export function startWorker(script: URL): Worker {
  const source = new Blob([`import ${JSON.stringify(script.href)};`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(source), { type: "module" });
}
