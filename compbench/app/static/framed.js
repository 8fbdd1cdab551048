// A page of a framed company. Opened by itself, as in a new tab, it gives way to its frameset.
"use strict";

const surround = JSON.parse(document.getElementById("surround").textContent);

// frameElement is null inside another origin's page, whose window cannot be touched.
if (frameElement?.name !== "framed-page") location.replace(surround.address);
else if (parent.follow) parent.follow(surround);
else parent.addEventListener("DOMContentLoaded", () => parent.follow(surround));
