package io.onefold.server.internal.cluster.store;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.raft.Consensus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Consensus within one process, for tests of what lies above it. The first node that runs leads. */
final class LoopbackLog {
    private final List<Bytes> log = new ArrayList<>();
    private final Map<String, Consensus.Machine> running = new LinkedHashMap<>();
    private List<Consensus.Peer> voters = List.of();
    private List<Consensus.Peer> followers = List.of();

    synchronized void detach(String node) {
        running.remove(node);
    }

    synchronized Consensus attach(String node, Consensus.Machine machine) {
        log.forEach(machine::apply);
        // Every start also goes through a snapshot.
        machine.restore(machine.snapshot());
        running.put(node, machine);
        return new Consensus() {
            @Override
            public Bytes submit(Bytes command) throws IOException {
                synchronized (LoopbackLog.this) {
                    catchUp();
                    log.add(command);
                    return running.values().stream()
                            .map(each -> each.apply(command))
                            .toList()
                            .getFirst();
                }
            }

            @Override
            public void catchUp() throws IOException {
                synchronized (LoopbackLog.this) {
                    if (!machine.equals(running.get(node))) {
                        throw new StoreUnavailableException("the node is off");
                    }
                }
            }

            @Override
            public boolean isLeader() {
                synchronized (LoopbackLog.this) {
                    return running.values().stream().findFirst().equals(Optional.of(machine));
                }
            }

            @Override
            public List<Peer> voters() {
                synchronized (LoopbackLog.this) {
                    return voters;
                }
            }

            @Override
            public List<Peer> followers() {
                synchronized (LoopbackLog.this) {
                    return followers;
                }
            }

            @Override
            public void reconfigure(List<Peer> nextVoters, List<Peer> nextFollowers) {
                synchronized (LoopbackLog.this) {
                    voters = nextVoters;
                    followers = nextFollowers;
                }
            }
        };
    }
}
