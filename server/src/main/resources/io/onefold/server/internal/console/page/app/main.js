// The frame around the pages, and the choice of a page by the address.

import bucket from "../pages/bucket.js";
import buckets from "../pages/buckets.js";
import cluster from "../pages/cluster.js";
import jobs from "../pages/jobs.js";
import { loginForm } from "../pages/login.js";
import object from "../pages/object.js";
import overview from "../pages/overview.js";
import settings from "../pages/settings.js";
import tier from "../pages/tier.js";
import users from "../pages/users.js";
import { toast, toasts } from "../parts/dialog.js";
import { icon, logo } from "../parts/icons.js";
import { uploadTray } from "../parts/uploads.js";
import { logOut, session, whenSessionChanges } from "./api.js";
import { h } from "./dom.js";
import { sentence, visible } from "./format.js";
import { themeButton } from "./theme.js";
import { link, View } from "./view.js";

const SECTIONS = { overview, buckets, users, cluster, jobs, tier };
const PAGES = new Map(Object.entries({ ...SECTIONS, bucket, object, settings }));

let view = null;

function frame() {
  const main = h("main", { tabindex: -1 });
  const leave = () => logOut().catch((error) => toast(sentence(error.message)));
  return [
    h("button.skip", { onclick: () => main.focus() }, "Skip to the content"),
    h(
      "header.side",
      {},
      h("a.brand", { href: link("overview") }, logo(), "Onefold"),
      h(
        "nav",
        { "aria-label": "Sections" },
        Object.entries(SECTIONS).map(([name, page]) => h("a", { href: link(name) }, icon(name), page.title())),
      ),
      h(
        "div.account",
        {},
        h(
          "small.muted",
          {},
          session().user === "(token)" ? "Logged in with the token" : `Logged in as ${session().user}`,
        ),
        themeButton(),
        h("button.plain", { onclick: leave }, icon("leave"), h("span", {}, "Log out")),
      ),
    ),
    main,
    h("div.corner", {}, toasts, uploadTray),
  ];
}

function showPage() {
  const [, name, query] = location.hash.match(/^#\/(\w+)\??(.*)$/) ?? [];
  const known = PAGES.has(name) ? name : "overview";
  const page = PAGES.get(known);
  const parameters = Object.fromEntries(new URLSearchParams(query));
  const main = document.querySelector("main");
  for (const item of document.querySelectorAll("header nav a")) {
    item.ariaCurrent = item.hash === link(known in SECTIONS ? known : "buckets") ? "page" : null;
  }
  document.querySelector("dialog")?.close();
  document.title = `${visible(page.title(parameters))} · Onefold`;
  view?.close();
  main.replaceChildren();
  view = new View(page, parameters, main);
  view.reload();
}

function start(hasExpired) {
  view?.close();
  if (session()) {
    document.body.replaceChildren(...frame());
    showPage();
  } else {
    document.title = "Log in · Onefold";
    document.body.replaceChildren(loginForm(hasExpired));
    document.querySelector("input").focus();
  }
}

window.addEventListener("hashchange", () => {
  if (session()) {
    showPage();
    window.scrollTo(0, 0);
    document.querySelector("main").focus({ preventScroll: true });
  }
});
uploadTray.addEventListener("settled", () => session() && view.reload());
whenSessionChanges((event) => start(event.detail));
start(false);
