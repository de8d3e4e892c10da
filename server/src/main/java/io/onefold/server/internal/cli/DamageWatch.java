package io.onefold.server.internal.cli;

import io.onefold.server.internal.storage.Condition;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.storage.StorageUnavailableException;
import java.io.IOException;

/** Warns of the damage that reads went around. Through a server, other clients' reads in the same time count too. */
final class DamageWatch implements AutoCloseable {
    private final Terminal terminal;
    private final Storage storage;
    private final long damagedReadsBefore;

    DamageWatch(Terminal terminal, Storage storage) throws IOException {
        this.terminal = terminal;
        this.storage = storage;
        this.damagedReadsBefore = storage.condition().damagedReads();
    }

    @Override
    public void close() throws IOException {
        try {
            Condition store = storage.condition();
            if (store.parityFragments() > 0 && store.damagedReads() > damagedReadsBefore) {
                terminal.say(
                        "warning: reading met damage, and turned to the other folders; 'onefold repair' checks the rest");
            }
            if (store.repairsOwed()) {
                terminal.say("warning: the store is degraded: " + DamageText.protection(store));
            }
        } catch (StorageUnavailableException expected) {
            // A server that is stopping lets a download finish, and that is whole.
        }
    }
}
