import { get, tryGet } from "../app/api.js";
import { h } from "../app/dom.js";
import { ago, count, day, duration, percent, secondsSince, sentence, size } from "../app/format.js";
import { link } from "../app/view.js";
import { historyChart } from "../parts/history-chart.js";
import { safetyOfCluster, safetyOfStore } from "../parts/safety.js";
import { parityBytes, savingsChart } from "../parts/savings-chart.js";
import { answer, card, facts, fillMeter, heading, notice } from "../parts/widgets.js";

const SAVED = "How much have I saved?";
const FULL = "When will the disks be full?";
const DAY_SECONDS = 86_400;

function safety({ server, protection, cluster }) {
  const { tone, headline, text } = cluster ? safetyOfCluster(cluster) : safetyOfStore(protection, server);
  const scrub = protection.lastScrub ? `Last scrubbed ${ago(protection.lastScrub)}` : "Not scrubbed yet";
  return answer(
    "Is my data safe?",
    tone,
    headline,
    h("p", {}, text),
    h(
      "p.foot",
      {},
      h("a", { href: link("jobs") }, scrub),
      h("a", { href: link("cluster") }, cluster ? "Nodes" : "Folders"),
    ),
  );
}

function saving(usage) {
  if (usage.givenBytes === 0) {
    return answer(SAVED, null, "Nothing yet", h("p", {}, "The store holds no data."));
  }
  const saved = usage.givenBytes - usage.storedBytes;
  const sizes = `${size(usage.givenBytes)} given, ${size(usage.storedBytes)} stored${parityBytes(usage) > 0 ? " with parity" : ""}.`;
  return saved > 0
    ? answer(
        SAVED,
        null,
        [size(saved), h("small", {}, percent(saved, usage.givenBytes))],
        h("p", {}, sizes),
        h("p.foot", {}, `Each stored byte holds ${(usage.givenBytes / usage.storedBytes).toFixed(1)} of yours`),
      )
    : answer(SAVED, null, "Nothing yet", h("p", {}, `${sizes} Savings come with the second version of something.`));
}

function forecast({ outlook, roomBytes, observedSeconds, bytesPerDay, fullAt }, usage) {
  const share = usage.storedBytes / Math.max(1, usage.storedBytes + roomBytes);
  const room = h("div.foot.stack", {}, fillMeter("Room used", share), `${size(roomBytes)} of room left`);
  const basis = `over the last ${duration(observedSeconds)}`;
  if (share >= 0.99) {
    return answer(
      FULL,
      "bad",
      "They are",
      h("p", {}, "Delete something and collect, or give the store more room."),
      room,
    );
  }
  if (outlook === "too-early") {
    return answer(FULL, null, "Too early to say", h("p", {}, "A forecast needs a day of history."), room);
  }
  if (outlook === "steady") {
    const text =
      bytesPerDay > 0
        ? `At ${size(bytesPerDay)} a day, as ${basis}, the room lasts over a century.`
        : `The store has not grown ${basis}.`;
    return answer(FULL, null, "Not in sight", h("p", {}, text), room);
  }
  const seconds = Math.max(0, -secondsSince(fullAt));
  const tone = seconds < 7 * DAY_SECONDS ? "bad" : seconds < 30 * DAY_SECONDS ? "warn" : null;
  return answer(
    FULL,
    tone,
    `In ${duration(seconds)}`,
    h("p", {}, `Around ${day(fullAt)}, at ${size(bytesPerDay)} a day, as ${basis}.`),
    room,
  );
}

function unknown(question, text) {
  return answer(question, "quiet", "Unknown", h("p", {}, text));
}

function firstSteps() {
  return notice("info", "Store something.", [
    h("a", { href: link("buckets") }, "Create a bucket"),
    " and upload files here, point an S3 client at the address below, or run ",
    h("code", {}, "onefold put FOLDER backups/"),
    ".",
  ]);
}

function about({ server, protection, usage }) {
  const code = protection.parityFragments > 0 ? `${protection.dataFragments}+${protection.parityFragments}` : "None";
  return card(
    "This store",
    null,
    h(
      "div.across",
      {},
      facts(
        ["S3 address", h("code", {}, server.s3Url)],
        !usage.error && ["Holds", `${count(usage.objects, "object")} in ${count(usage.buckets, "bucket")}`],
        ["Erasure code", code],
        ["Encryption", protection.encrypted ? "AES-256-GCM" : "None"],
        ["Version", server.version],
      ),
    ),
  );
}

export default {
  title: () => "Overview",
  refreshSeconds: () => 10,

  async load() {
    const [server, protection] = await Promise.all([get("server"), get("protection")]);
    const [cluster, usage, growth, tier] = await Promise.all([
      server.cluster ? get("cluster") : null,
      tryGet("usage"),
      tryGet("history"),
      tryGet("tier"),
    ]);
    return { server, protection, cluster, usage, growth, tier };
  },

  render(data, view) {
    const { usage, growth, protection } = data;
    const error = usage.error ?? growth.error;
    // What is on a lost folder is not counted, and would look like a saving.
    const gap = error
      ? "The store does not answer."
      : protection.lostFolders > 0 && "A part of the store cannot be measured now.";
    return [
      heading("Overview"),
      h(
        "div.stack",
        {},
        error && notice("bad", "The store's figures cannot be read.", sentence(error.message)),
        usage.givenBytes === 0 && firstSteps(),
      ),
      h(
        "div.answers",
        {},
        safety(data),
        gap ? unknown(SAVED, gap) : saving(usage),
        error ? unknown(FULL, gap) : forecast(growth.forecast, usage),
      ),
      !error && h("div.split", {}, historyChart(growth.samples, view), !gap && savingsChart(usage, data.tier.exists)),
      about(data),
    ];
  },
};
