package io.onefold.objects;

import io.onefold.core.BlobInput;
import java.io.IOException;
import java.util.List;

/** An object as it was when it was opened, kept readable until this is closed. Only Onefold implements it. */
public interface OpenObject extends AutoCloseable {

    /** Describes the object. */
    ObjectInfo info();

    /**
     * Gives the key without which an object that {@linkplain ObjectInfo#needsCustomerKey needs one} cannot be read or copied.
     *
     * @throws ObjectStoreException if it is the wrong one, or the object needs none
     */
    void unlock(CustomerKey key) throws IOException;

    /** Reads all of it. Close the result before this handle. */
    default BlobInput read() throws IOException {
        return read(0, info().sizeBytes());
    }

    /**
     * Reads a range. Close the result before this handle.
     *
     * @throws ObjectStoreException {@code INVALID_RANGE} if the range is not inside the object
     */
    BlobInput read(long offset, long length) throws IOException;

    /** The parts of a multipart object, in order and with the object's own time; otherwise empty. */
    List<PartInfo> parts() throws IOException;

    @Override
    void close();
}
