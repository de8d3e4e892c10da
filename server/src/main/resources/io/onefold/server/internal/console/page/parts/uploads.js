// The uploads of this tab. They go on while the user looks at other pages.

import { get, upload } from "../app/api.js";
import { h, patch } from "../app/dom.js";
import { count, number, sentence, size } from "../app/format.js";
import { ask } from "./dialog.js";
import { icon } from "./icons.js";
import { button, meter, name } from "./widgets.js";

const AT_ONCE = 3;
const NAMED = 5;

/** It sends the event "settled" when nothing is left to upload. */
export const uploadTray = h("div");

let waiting = [];
const running = new Set();
let totals = null;

/** Asks first if that would replace anything for good. */
export async function uploadFiles(bucket, prefix, files, keepsVersions) {
  const items = files.map((file) => ({ bucket, key: prefix + (file.webkitRelativePath || file.name), file, sent: 0 }));
  const taken = keepsVersions ? [] : await takenNames(bucket, prefix, items);
  if (taken.length === 0) {
    enqueue(items);
    return;
  }
  ask({
    title: "Replace what is there?",
    content: [
      h("p", {}, "This bucket keeps no versions, and already has:"),
      h(
        "ul",
        {},
        taken.slice(0, NAMED).map((key) => h("li", {}, name(key))),
      ),
      taken.length > NAMED && h("p", {}, `and ${number(taken.length - NAMED)} more.`),
    ],
    verb: "Replace",
    danger: true,
    action: () => enqueue(items),
  });
}

async function takenNames(bucket, prefix, items) {
  const taken = [];
  for (const top of new Set(items.map((item) => prefix + item.key.slice(prefix.length).match(/[^/]*\/?/)[0]))) {
    const page = await get("folder", { bucket, prefix: top });
    if (top.endsWith("/") ? page.entries.length + page.folders.length > 0 : page.entries[0]?.key === top) {
      taken.push(top);
    }
  }
  return taken;
}

function enqueue(items) {
  if (running.size === 0) {
    totals = { files: 0, bytes: 0, stored: 0, endedBytes: 0, failures: [] };
  }
  totals.files += items.length;
  totals.bytes += items.reduce((sum, item) => sum + item.file.size, 0);
  waiting = waiting.concat(items);
  advance();
}

function advance() {
  while (running.size < AT_ONCE && waiting.length > 0) {
    run(waiting.shift());
  }
  draw();
  if (running.size === 0) {
    uploadTray.dispatchEvent(new Event("settled"));
  }
}

async function run(item) {
  running.add(item);
  const transfer = upload(item.bucket, item.key, item.file, (sent) => {
    item.sent = sent;
    draw();
  });
  item.cancel = transfer.cancel;
  try {
    await transfer.reply;
    totals.stored++;
  } catch (error) {
    totals.failures.push({ key: item.key, cause: sentence(error.message) });
  }
  totals.endedBytes += item.file.size;
  running.delete(item);
  advance();
}

function cancel() {
  waiting = [];
  for (const item of running) {
    item.cancel();
  }
}

function draw() {
  const sent = [...running].reduce((sum, item) => sum + item.sent, totals.endedBytes);
  const isBusy = running.size > 0;
  const files = count(totals.files, "file");
  const outcome =
    totals.stored === totals.files ? `Uploaded ${files}` : `Uploaded ${number(totals.stored)} of ${files}`;
  const tray = h(
    "section.card.tray",
    { "aria-label": "Uploads" },
    h(
      "div.card-head",
      {},
      h("h2", { "aria-live": "polite" }, isBusy ? `Uploading ${files}` : outcome),
      isBusy
        ? button("Cancel", cancel, "small")
        : button(icon("close"), () => uploadTray.replaceChildren(), "plain", { "aria-label": "Close" }),
    ),
    isBusy && meter("Uploaded", sent / Math.max(1, totals.bytes), "info", "progressbar"),
    isBusy && h("p.muted", {}, `${size(sent)} of ${size(totals.bytes)}`),
    totals.failures.slice(0, NAMED).map((each) => h("p.toned.bad", {}, name(each.key), ": ", each.cause)),
  );
  patch(uploadTray, h("div", {}, tray));
}

window.addEventListener("beforeunload", (event) => running.size > 0 && event.preventDefault());
