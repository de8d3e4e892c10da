package io.onefold.server.internal.cluster.net;

import io.netty.channel.EventLoopGroup;

/** What all of one network's connections share. */
record Transport(Limits limits, ClusterSecret secret, EphemeralTls tls, Traffic traffic, EventLoopGroup loops) {}
