// Share links: presigned S3 URLs.

import { send } from "../app/api.js";
import { h } from "../app/dom.js";
import { duration, moment } from "../app/format.js";
import { ask, tell } from "./dialog.js";
import { copyable, input, select } from "./fields.js";
import { name } from "./widgets.js";

const LIFETIMES = [900, 3600, 86_400, 604_800];

/** A server that listens on every address is best reached under the name that led here. */
function likelyEndpoint(s3Url) {
  const url = new URL(s3Url);
  if (["0.0.0.0", "[::]"].includes(url.hostname)) {
    url.hostname = location.hostname;
  }
  return url.origin;
}

export function share(version, s3Url) {
  ask({
    title: "Share a link",
    content: [
      h("p", {}, "Whoever has the link can download ", name(version.key), " without logging in."),
      select(
        "Works for",
        "seconds",
        LIFETIMES.map((seconds) => [seconds, duration(seconds)]),
        86_400,
      ),
      input("S3 address", { name: "endpoint", value: likelyEndpoint(s3Url) }, "As the recipient reaches this server."),
    ],
    verb: "Make the link",
    action: (values) => send("POST", "object/share", { ...version, ...values }),
    done: (link) =>
      tell(
        "Your link",
        copyable("Link", link.url),
        h(
          "p",
          {},
          `It works until ${moment(link.expires)}, and for as long as `,
          name(link.user),
          " has the key ",
          h("code", {}, name(link.accessKey)),
          ".",
        ),
      ),
  });
}
