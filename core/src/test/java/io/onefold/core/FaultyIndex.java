package io.onefold.core;

import io.onefold.core.internal.device.Device;
import io.onefold.core.internal.index.Database;
import io.onefold.core.internal.index.RocksDatabase;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;

/** RocksDB, with a flush that fails when told to. */
final class FaultyIndex implements Database.Factory {
    final AtomicBoolean failNextFlush = new AtomicBoolean();

    @Override
    public Database open(Device folder, long cacheBytes) throws IOException {
        Database real = RocksDatabase.FACTORY.open(folder, cacheBytes);
        return Stores.intercept(Database.class, real, (method, arguments) -> {
            if (method.equals("flush") && failNextFlush.getAndSet(false)) {
                throw new StoreFullException("full");
            }
        });
    }

    @Override
    public Database openForReading(Device folder, long cacheBytes) throws IOException {
        return RocksDatabase.FACTORY.openForReading(folder, cacheBytes);
    }

    @Override
    public void destroy(Device folder) throws IOException {
        RocksDatabase.FACTORY.destroy(folder);
    }
}
