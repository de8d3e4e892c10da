import { get } from "../app/api.js";
import { h } from "../app/dom.js";
import { count, moment, size } from "../app/format.js";
import { answer, card, empty, facts, heading, name, notice, table } from "../parts/widgets.js";

/** A price list names no currency; those that come with Onefold are in US dollars. */
function money(amount) {
  return amount > 0 && amount < 0.005 ? "< $0.01" : amount.toLocaleString("en", { style: "currency", currency: "USD" });
}

function classes(bill) {
  const { hot, cold } = bill.prices;
  const row = (label, tariff, bytes) => [
    label,
    name(tariff.storageClass || "The bucket's default"),
    `$${tariff.storagePerGbMonth}`,
    size(bytes),
  ];
  const columns = [["What"], ["Class", "wide"], ["Per GiB and month", "number"], ["Size", "number"]];
  return h(
    "section.card.flush",
    {},
    h("div.card-head", {}, h("h2", {}, "By class")),
    table("By class", columns, [
      row("Hot data", hot, bill.hotBytes),
      row("Cold data", cold, bill.coldBytes),
      row("Metadata", hot, bill.metadataBytes),
    ]),
  );
}

function figures(bill, time) {
  const total = bill.hotBytes + bill.coldBytes + bill.metadataBytes;
  return [
    bill.damagedContainers > 0 &&
      notice("bad", `Damage was found in ${count(bill.damagedContainers, "container")}.`, [
        h("code", {}, "onefold tier verify"),
        " names the files.",
      ]),
    h(
      "div.answers",
      {},
      answer(
        "In the cloud",
        null,
        size(total),
        h("p", {}, `In ${count(bill.containers, "container")}, from all the sites that share this tier.`),
      ),
      answer(
        "Estimated bill",
        null,
        [money(bill.storagePerMonth), h("small", {}, "a month")],
        h("p", {}, "For storage at this size. Requests come on top."),
      ),
      answer(
        "To read it all back",
        null,
        money(bill.fullRestore),
        h("p", {}, "Retrieval and transfer out of the cloud, once."),
      ),
    ),
    h(
      "div.halves",
      {},
      classes(bill),
      card(
        "This tier",
        null,
        facts(
          ["Address", h("code", {}, name(bill.url))],
          ["This site", name(bill.site)],
          ["Price list", name(bill.prices.name)],
          ["Prices as of", name(bill.prices.date)],
          ["Measured", moment(time)],
        ),
      ),
    ),
  ];
}

export default {
  title: () => "Cloud tier",
  refreshSeconds: () => 60,
  load: () => get("tier", { bill: true }),

  render({ bill, time }) {
    const none = empty(
      "tier",
      "This store has no cloud tier",
      "With one, lifecycle rules move older data to an S3 bucket, and upload only what is not there yet.",
      h("code", {}, "onefold serve --cloud s3://BUCKET/PREFIX --site NAME"),
    );
    return [heading("Cloud tier"), bill ? figures(bill, time) : h("section.card", {}, none)];
  },
};
