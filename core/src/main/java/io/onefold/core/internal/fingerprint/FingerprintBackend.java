package io.onefold.core.internal.fingerprint;

import io.onefold.core.Address;
import io.onefold.core.internal.model.PlainBlock;
import java.util.List;

/** Something that computes addresses. Its answers are not trusted alone: a duplicate must also match in length and CRC. */
public interface FingerprintBackend {

    /** The blocks' addresses, in order. Many threads may call this at once. */
    List<Address> fingerprint(List<PlainBlock> blocks);
}
