// The answer to "is my data safe", as `{ tone, headline, text }`. The worst that holds is said.

import { count } from "../app/format.js";

function verdict(tone, headline, text) {
  return { tone, headline, text };
}

export function safetyOfStore(store, { mostFoldersOnADisk }) {
  const spare = store.survivableFailures;
  const lost = `${count(store.lostFolders, "folder")} of ${store.folders} ${store.lostFolders === 1 ? "is" : "are"} lost.`;
  const cause = store.lostFolders > 0 ? `${lost} Replace the disk, and run a repair.` : "Run a repair.";
  if (spare < 0) {
    const what =
      store.lostFolders > 0
        ? `${lost} Bring back what you can.`
        : "A repair names the objects; storing them again heals them.";
    return verdict("bad", "Some is damaged", `Not all data can be read. ${what}`);
  }
  if (!store.writable) {
    return verdict("bad", "Read-only", `All data can be read, but the store takes no writes. ${cause}`);
  }
  if (store.repairsOwed) {
    return spare === 0
      ? verdict("bad", "At risk", `One more failure would lose data. ${cause}`)
      : verdict("warn", "Yes, for now", `It survives ${count(spare, "more failure")}. ${cause}`);
  }
  if (spare === 0) {
    return verdict(
      "warn",
      "No redundancy",
      "No damage is known, but a failed disk would lose data. A store that is coded over several disks survives that.",
    );
  }
  const survival = `It survives the loss of any ${spare} of its ${store.folders} folders`;
  return mostFoldersOnADisk > spare
    ? verdict("warn", "Not if a disk fails", `${survival}, but ${mostFoldersOnADisk} of them are on one disk.`)
    : verdict("good", "Yes", `${survival}.`);
}

export function safetyOfCluster(cluster) {
  const { damagedPacks } = cluster;
  const ofNodes = safetyOfNodes(cluster);
  const damage = `${count(damagedPacks, "pack")} gave wrong bytes. A repair mends what it can, and names the objects to store again.`;
  return damagedPacks > 0 && ofNodes.tone !== "bad" ? verdict("bad", "Damage was found", damage) : ofNodes;
}

function safetyOfNodes(cluster) {
  const spare = cluster.survivableFailures;
  const down = cluster.nodes.filter((node) => !node.up).length;
  const cause =
    down > 0
      ? `${count(down, "node")} of ${cluster.nodes.length} ${down === 1 ? "is" : "are"} down.`
      : "Repairs are under way.";
  switch (cluster.status) {
    case "removed":
      return verdict("warn", "Ask another node", "This node is out of the cluster, and shows what it last heard.");
    case "no-majority":
      return verdict("bad", "No majority", "This node reaches too few voters, and serves nothing. Start the others.");
    case "forming":
      return verdict("info", "Still forming", "The cluster waits for its founders, takes in a store, or recovers.");
    case "damaged":
      return verdict("bad", "Some is out of reach", `Not all data can be read until nodes come back. ${cause}`);
    case "degraded":
      return spare === 0
        ? verdict("bad", "At risk", `${cause} All data can be read, but not after one more failure.`)
        : verdict("warn", "Yes, for now", `${cause} It survives the loss of ${count(spare, "more node")}.`);
    default:
      return spare === 0
        ? verdict("warn", "No redundancy", "No damage is known, but a lost node would lose data.")
        : verdict(
            "good",
            "Yes",
            `It survives the loss of any ${count(spare, "node")}${cluster.survivesARack ? ", or of a whole rack" : ""}.`,
          );
  }
}
