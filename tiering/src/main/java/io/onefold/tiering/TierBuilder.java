package io.onefold.tiering;

import io.onefold.core.Secret;
import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.cloud.CloudKeys;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** Configures a tier. Start with {@link Tier#builder}. */
public final class TierBuilder {
    private CloudAddress address;
    private @Nullable CloudKeys keys;
    private @Nullable Secret secret;

    TierBuilder(String url) {
        address = CloudAddress.parse(url, "");
    }

    /** An S3 server other than Amazon's. It must have conditional writes. */
    public TierBuilder endpoint(URI endpoint) {
        address = CloudAddress.parse(address.url(), endpoint.toString());
        return this;
    }

    /** The bucket's keys, in place of the AWS SDK's usual credentials. */
    public TierBuilder credentials(String accessKey, String secretKey) {
        keys = new CloudKeys(accessKey, secretKey, "");
        return this;
    }

    /** The secret of any store that has pushed to an encrypted tier. Only a push does without. */
    public TierBuilder encryption(Secret secret) {
        this.secret = secret;
        return this;
    }

    /** It connects at the first call. */
    public Tier open() {
        return new Tier(address, keys, secret);
    }
}
