// Tells the server what an agent does in its own browser. It is served at the end of app.js, after
// watcher.js, so that the documents are the same as in compbench's browser.

{
  const LONGEST = 20_000; // as an action
  const [site] = location.pathname.match(/^\/s\/[^/]+/);
  const inApplication = (view) => view.frameElement?.name === "framed-page";
  const outermost = inApplication(window) ? parent : window;
  const tab = (sessionStorage.tab ??= Math.random().toString(36).slice(2));
  const within = (address) => address.slice(location.origin.length + site.length).split("#")[0] || "/";

  // The page waits for the answer, so the server hears of an interaction before any request that it causes.
  function report(seen) {
    const request = new XMLHttpRequest();
    request.open("POST", `${site}/_watched`, false);
    request.send(JSON.stringify({ tab, ...seen }));
  }

  function pathOf(element) {
    if (!element) return "";
    const alike = [...element.parentNode.children].filter((other) => other.localName === element.localName);
    const place = alike.indexOf(element) + 1;
    return `${pathOf(element.parentElement)}/${element.localName}${alike.length > 1 ? `[${place}]` : ""}`;
  }

  watchPage(document, ({ element, name, text, opens, ...seen }) =>
    report({
      ...seen,
      name: name.toWellFormed(),
      text: text?.slice(0, LONGEST).toWellFormed(),
      element: [...(inApplication(window) ? [frameElement] : []), element].map(pathOf),
      page: within(outermost.location.href),
      opens: typeof opens === "string" ? opens.startsWith(location.origin + site) && within(opens) : opens,
    }),
  );

  if (window === outermost) report({ verb: "load" });
}
