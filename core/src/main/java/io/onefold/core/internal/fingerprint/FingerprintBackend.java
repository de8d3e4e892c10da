package io.onefold.core.internal.fingerprint;

import io.onefold.core.Address;
import io.onefold.core.internal.model.PlainBlock;
import java.util.List;

/** Something that computes addresses. Its answers are not trusted alone: a duplicate must also match in length and CRC. */
public interface FingerprintBackend {

    /** The blocks' addresses, in order. Many threads may call this at once. */
    List<Address> fingerprint(List<PlainBlock> blocks);

    /** An address that no device had a part in, for telling whether a stored block is damaged. */
    default Address fingerprintOnCpu(PlainBlock block) {
        return fingerprint(List.of(block)).getFirst();
    }

    /** Lets go of any devices. */
    default void close() {}
}
