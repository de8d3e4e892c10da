package io.onefold.server.internal.cluster.rpc;

import io.onefold.server.internal.cluster.net.Network;

/** What one member can ask of another. The codes are part of the protocol. */
public enum Op {
    PING(1, Network.Service.MEMBERSHIP, Needs.NOTHING),
    FIGURES(2, Network.Service.STORAGE, Needs.NOTHING),

    PUT_FRAGMENT(10, Network.Service.STORAGE, Needs.MAP),
    CONFIRM_FRAGMENT(11, Network.Service.STORAGE, Needs.NOTHING),
    DESCRIBE_FRAGMENT(12, Network.Service.STORAGE, Needs.NOTHING),
    READ_FRAGMENT(13, Network.Service.STORAGE, Needs.NOTHING),
    LIST_FRAGMENTS(14, Network.Service.STORAGE, Needs.MAP),
    DELETE_FRAGMENTS(15, Network.Service.STORAGE, Needs.NOTHING),

    LOOK_UP(20, Network.Service.STORAGE, Needs.MAP),
    EDIT_INDEX(21, Network.Service.STORAGE, Needs.MAP),
    COPY_INDEX(22, Network.Service.STORAGE, Needs.MAP),

    OFFER(30, Network.Service.STORAGE, Needs.ALL),
    ASK_MARKS(31, Network.Service.STORAGE, Needs.NOTHING),
    JOB(40, Network.Service.STORAGE, Needs.ALL),

    OBJECTS(50, Network.Service.OBJECTS, Needs.ALL),
    FINGERPRINT(60, Network.Service.FINGERPRINTS, Needs.NOTHING),
    LOAD(61, Network.Service.MEMBERSHIP, Needs.NOTHING);

    /** How much of what its sender had heard the receiver must hear first. */
    enum Needs {
        NOTHING,
        MAP,
        ALL
    }

    final int code;
    final Network.Service service;
    final Needs needs;

    Op(int code, Network.Service service, Needs needs) {
        this.code = code;
        this.service = service;
        this.needs = needs;
    }
}
