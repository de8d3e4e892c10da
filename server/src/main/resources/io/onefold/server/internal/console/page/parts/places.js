// Keys as paths, and what is shown of a version in any list.

import { downloadUrl } from "../app/api.js";
import { h } from "../app/dom.js";
import { day, secondsSince, visible } from "../app/format.js";
import { link } from "../app/view.js";
import { icon } from "./icons.js";
import { badge, name } from "./widgets.js";

/** Up to and with the last slash. */
export function folderOf(key) {
  return key.slice(0, key.lastIndexOf("/") + 1);
}

export function lastPart(key) {
  return key.slice(folderOf(key.slice(0, -1)).length);
}

/** Links to the buckets and, unless `folder` is null, to this one and each folder down to that. */
export function trail(bucket, folder) {
  const parts = folder?.match(/[^/]*\//g) ?? [];
  const crumb = (text, prefix) => h("a", { href: link("bucket", { bucket, prefix }) }, name(text));
  return h(
    "nav.trail",
    { "aria-label": "Path" },
    h("a", { href: link("buckets") }, "Buckets"),
    folder !== null && crumb(bucket, ""),
    parts.map((part, index) => crumb(part.slice(0, -1) || "/", parts.slice(0, index + 1).join(""))),
  );
}

export function isRetained(version) {
  return version.retainUntil !== null && secondsSince(version.retainUntil) < 0;
}

export function lockBadges(version) {
  return [
    isRetained(version) && badge("info", `Locked until ${day(version.retainUntil)}`),
    version.legalHold && badge("info", "Legal hold"),
  ];
}

export function downloadIcon(bucket, key, versionId, what) {
  const properties = { href: downloadUrl(bucket, key, versionId), download: true, title: "Download" };
  return h("a.button.plain", { ...properties, "aria-label": `Download ${visible(what)}` }, icon("download"));
}
