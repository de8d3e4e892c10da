import { get, send } from "../app/api.js";
import { h } from "../app/dom.js";
import { count, moment, number, size, visible } from "../app/format.js";
import { go, link } from "../app/view.js";
import { ask, attempt, toast } from "../parts/dialog.js";
import { checkbox, input } from "../parts/fields.js";
import { icon } from "../parts/icons.js";
import { pager, pagesOf } from "../parts/paging.js";
import { downloadIcon, folderOf, lastPart, lockBadges, trail } from "../parts/places.js";
import { uploadFiles } from "../parts/uploads.js";
import { badge, button, empty, heading, name, table, unseen } from "../parts/widgets.js";

const NAMED = 5;

function chooseFiles(wantsFolder, start) {
  const chooser = h("input", { type: "file", multiple: true, webkitdirectory: wantsFolder });
  chooser.onchange = () => start([...chooser.files]);
  chooser.click();
}

function newFolder(bucket, folder) {
  ask({
    title: "New folder",
    content: input(
      "Name",
      { name: "name" },
      "A folder is the start of some keys, so it lasts only while something is in it.",
    ),
    verb: "Open",
    action: (values) => folder + values.name.replace(/\/*$/, "/"),
    done: (prefix) => go("bucket", { bucket, prefix }),
  });
}

async function deleteAll(bucket, items) {
  const remove = async (keys) =>
    keys.length === 0 ? 0 : (await send("POST", "objects/delete", { bucket }, keys)).deleted;
  let deleted = await remove(items.filter((item) => item.isFolder === false).map((item) => item.key));
  for (const folder of items.filter((item) => item.isFolder)) {
    for await (const entries of pagesOf("objects", { bucket, prefix: folder.key })) {
      deleted += await remove(entries.map((entry) => entry.key));
    }
  }
  return deleted;
}

function askToDelete(items, settings, view) {
  const fate = {
    OFF: "This bucket keeps no versions, so this cannot be undone.",
    ENABLED: "The versions stay, and can be restored.",
    SUSPENDED: "Versioning is suspended, so what was stored since then is lost for good.",
  };
  ask({
    title: `Delete ${count(items.length, "item")}?`,
    content: [
      h(
        "ul",
        {},
        items.slice(0, NAMED).map((item) => h("li", {}, name(item.key), item.isFolder && " and all that is in it")),
      ),
      items.length > NAMED && h("p", {}, `and ${number(items.length - NAMED)} more.`),
      h("p", {}, fate[settings.versioning]),
    ],
    verb: "Delete",
    danger: true,
    action: () => deleteAll(view.query.bucket, items).finally(() => view.reload()),
    done: (deleted) => {
      view.state.chosen.clear();
      toast(`Deleted ${count(deleted, "object")}.`);
    },
  });
}

function toolbar(settings, chosen, view) {
  const { bucket, prefix = "", deleted } = view.query;
  const folder = folderOf(prefix);
  const onsubmit = (event) => {
    event.preventDefault();
    go("bucket", { bucket, deleted, prefix: folder + event.target.elements.prefix.value });
  };
  const field = {
    type: "search",
    name: "prefix",
    value: prefix.slice(folder.length),
    autocapitalize: "none",
    spellcheck: "false",
  };
  const onchange = (event) => go("bucket", { bucket, prefix, deleted: event.target.checked && "true" });
  return h(
    "div.toolbar",
    {},
    h(
      "form.search",
      { role: "search", onsubmit },
      icon("search"),
      h("input", { ...field, placeholder: "Search by prefix", "aria-label": "Search by prefix" }),
    ),
    settings.versioning !== "OFF" && checkbox("Show deleted", { checked: Boolean(deleted), onchange }),
    button(
      chosen.length > 0 ? `Delete ${chosen.length}` : "Delete",
      () => askToDelete(chosen, settings, view),
      "risky",
      {
        disabled: chosen.length === 0,
      },
    ),
  );
}

function listing(items, view) {
  const { bucket, prefix = "", deleted } = view.query;
  const { chosen } = view.state;
  const box = (label, some) => {
    const onchange = (event) => {
      for (const item of some) {
        chosen[event.target.checked ? "add" : "delete"](item.key);
      }
      view.redraw();
    };
    const checked = some.length > 0 && some.every((item) => chosen.has(item.key));
    return h("input", {
      type: "checkbox",
      "aria-label": `Select ${label}`,
      checked,
      onchange,
      disabled: some.length === 0,
    });
  };
  const row = (item) => {
    const text = item.key.slice(folderOf(prefix).length) || "(the folder's own object)";
    const href = item.isFolder
      ? link("bucket", { bucket, deleted, prefix: item.key })
      : link("object", { bucket, key: item.key });
    const hasData = !item.isFolder && !item.deleteMarker;
    return [
      box(visible(text), item.deleteMarker ? [] : [item]),
      h(
        "div.inline",
        {},
        h("a.item", { href }, icon(item.isFolder ? "folder" : "file"), name(text)),
        item.deleteMarker && badge("quiet", "Deleted"),
        hasData && lockBadges(item),
      ),
      !item.isFolder && moment(item.lastModified),
      hasData && size(item.sizeBytes),
      hasData && downloadIcon(bucket, item.key, "", text),
    ];
  };
  const all = box(
    "all",
    items.filter((item) => !item.deleteMarker),
  );
  const columns = [
    [all, "tight"],
    ["Name"],
    ["Modified", "wide.number"],
    ["Size", "number"],
    [unseen("Actions"), "tight"],
  ];
  return table(
    "Objects",
    columns,
    items.map(row),
    items.map((item) => item.key),
  );
}

function nothing(prefix) {
  const search = prefix.slice(folderOf(prefix).length);
  return search
    ? empty("search", "No match", ["No key here starts with ", name(search), ". Capital letters count."])
    : empty("folder", "Nothing here yet", "Upload some files, or send them with any S3 client.");
}

export default {
  title: ({ bucket = "", prefix = "" }) => lastPart(folderOf(prefix)) || bucket,

  async load({ bucket = "", prefix = "", after = "", deleted = "" }, state) {
    state.chosen ??= new Set();
    const [page, summary, settings] = await Promise.all([
      get("folder", { bucket, prefix, after, deleted }),
      get("bucket", { bucket }),
      get("bucket/settings", { bucket }),
    ]);
    const items = [
      ...page.folders.map((key) => ({ key, isFolder: true })),
      ...page.entries.map((entry) => ({ ...entry, isFolder: false })),
    ];
    return { items, next: page.next, summary, settings };
  },

  render({ items, next, summary, settings }, view) {
    const { bucket, prefix = "" } = view.query;
    const folder = folderOf(prefix);
    const start = (files) => attempt(uploadFiles(bucket, folder, files, settings.versioning === "ENABLED"), view);
    const chosen = items.filter((item) => view.state.chosen.has(item.key));
    const about = h(
      "span.inline",
      {},
      `${count(summary.objects, "object")} and ${size(summary.givenBytes)} in the bucket`,
      settings.versioning === "ENABLED" && badge("quiet", "Versions"),
      settings.objectLock && badge("quiet", "Object Lock"),
    );
    return [
      trail(bucket, folder ? folderOf(folder.slice(0, -1)) : null),
      heading(
        name(this.title(view.query)),
        about,
        h("a.button", { href: link("settings", { bucket }) }, "Settings"),
        button("New folder", () => newFolder(bucket, folder)),
        button("Upload a folder", () => chooseFiles(true, start)),
        button([icon("upload"), "Upload files"], () => chooseFiles(false, start), "primary"),
      ),
      h(
        "section.card.flush",
        {},
        toolbar(settings, chosen, view),
        items.length > 0 ? listing(items, view) : nothing(prefix),
      ),
      pager("bucket", view.query, next),
    ];
  },
};
