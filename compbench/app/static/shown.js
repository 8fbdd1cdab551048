// The server takes the last page that it served for the one on screen. With several tabs, it must be told.
"use strict";

{
  const { root } = document.documentElement.dataset;
  const { page, table, arrangement, displaced } = document.currentScript.dataset;
  const tell = (fields) => whileBusy(() => fetch(`${root}/shown`, { method: "POST", body: new URLSearchParams(fields) }));

  // Only the tab that filtered or sorted a list can undo that by opening the plain list.
  const own = `${root}/${table}`;
  if (arrangement) sessionStorage.setItem(own, arrangement);
  else if (displaced && displaced !== sessionStorage.getItem(own)) tell({ table, arrangement: displaced });

  // A page that Back restores from the browser's memory is out of date, and the server has not heard of it.
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) tell(arrangement ? { page, table, arrangement } : { page });
  });
}
