import { get, send, tryGet } from "../app/api.js";
import { h } from "../app/dom.js";
import { ago, capital, duration, number, percent, secondsSince, sentence, size, visible } from "../app/format.js";
import { ask } from "../parts/dialog.js";
import { checkbox } from "../parts/fields.js";
import { badge, button, heading, meter } from "../parts/widgets.js";

const PURPOSES = {
  collection: "Applies lifecycle rules, and frees the room of what was deleted.",
  scrub: "Reads everything, and rebuilds what is damaged.",
  repair: "Fills the empty disks that stand in for lost ones, and then scrubs.",
  verify: "Reads everything and names what is damaged, without mending it.",
  tiering: "Moves to the cloud tier what lifecycle rules say is due.",
};
const RESULTS = { ok: ["good", "Done"], warning: ["warn", "Needs a look"], failed: ["bad", "Failed"] };

function start(kind, view) {
  ask({
    title: `Start the ${kind === "verify" ? "check" : kind} now?`,
    content: [
      h("p", {}, `${PURPOSES[kind]} The store goes on serving meanwhile.`),
      ["collection", "scrub"].includes(kind) &&
        checkbox(
          "In the background",
          { name: "throttled", checked: true },
          "It works a fifth of the time, so clients keep their speed.",
        ),
    ],
    verb: "Start",
    action: (values) => send("POST", "jobs", { job: kind, ...values }),
    done: () => view.reload(),
  });
}

function progress({ job, started, progress: { stage, done, total, unit } }) {
  const amount = unit === "bytes" ? size : number;
  const figures =
    unit && `${amount(done)}${total > 0 ? ` of ${amount(total)}` : ""}${unit === "bytes" ? "" : ` ${unit}`}`;
  return h(
    "div.stack.tight",
    {},
    h("p.spread", {}, h("span", {}, capital(visible(stage))), total > 0 && h("strong", {}, percent(done, total))),
    meter(capital(job), total > 0 ? done / total : null, "info", "progressbar"),
    h(
      "p.spread.muted",
      {},
      h("span", {}, figures),
      h("span", {}, `for ${duration(Math.max(0, secondsSince(started)))}`),
    ),
  );
}

function outcome(last, earlier) {
  if (!last) {
    return h("p.muted", {}, earlier ? `Last ran ${ago(earlier)}.` : "It has not run since the server started.");
  }
  return h(
    "div.stack.tight",
    {},
    h("p", {}, sentence(last.summary), " ", h("span.muted", {}, `${capital(ago(last.ended))}.`)),
    last.notes.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, "What it met"),
        h(
          "ul.notes",
          {},
          last.notes.map((note) => h("li", {}, visible(note))),
        ),
      ),
  );
}

function row(job, { protection, tier }, view) {
  const kind = job.job;
  const isIdle = kind === "tiering" && tier.exists === false && !job.started && !job.last;
  const earlier = { collection: protection.lastCollection, scrub: protection.lastScrub }[kind];
  const schedule =
    job.intervalSeconds && !isIdle ? ` Runs every ${duration(job.intervalSeconds).replace(/^1 /, "")}.` : "";
  return h(
    "section.job",
    { "aria-label": capital(kind) },
    h(
      "div",
      {},
      h(
        "h2.inline",
        {},
        capital(kind),
        job.started ? badge("info", "Running") : job.last && badge(...RESULTS[job.last.result]),
      ),
      h("p.muted", {}, PURPOSES[kind] + schedule),
    ),
    job.started
      ? progress(job)
      : isIdle
        ? h("p.muted", {}, "This store has no cloud tier.")
        : outcome(job.last, earlier),
    button("Start", () => start(kind, view), "small", { disabled: Boolean(job.started) || isIdle }),
  );
}

export default {
  title: () => "Jobs",
  refreshSeconds: ({ jobs }) => (jobs.some((job) => job.started) ? 1 : 3),

  async load(_query, state) {
    state.tier ??= await tryGet("tier");
    const [jobs, protection] = await Promise.all([get("jobs"), get("protection")]);
    return { jobs, protection, tier: state.tier };
  },

  render(data, view) {
    const scope =
      data.protection.nodes > 0
        ? "Those that this node leads. The scheduled ones run on the cluster's leader."
        : "All of them run beside reads and writes.";
    return [
      heading("Jobs", scope),
      h(
        "div.card.flush",
        {},
        data.jobs.map((job) => row(job, data, view)),
      ),
    ];
  },
};
