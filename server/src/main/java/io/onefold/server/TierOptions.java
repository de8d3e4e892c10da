package io.onefold.server;

import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.cost.Classes;
import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.site.Site;
import java.io.IOException;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** A node's cloud tier, to which lifecycle transitions move data. It uses the AWS SDK's usual credentials. */
public final class TierOptions {
    final String site;
    CloudAddress address;

    @Nullable
    Prices prices;

    @Nullable
    Classes classes;

    private TierOptions(CloudAddress address, String site) {
        this.address = address;
        this.site = site;
    }

    /** The tier at {@code s3://BUCKET/PREFIX}, in which this store's files are those of {@code site}. */
    public static TierOptions at(String url, String site) {
        return new TierOptions(CloudAddress.parse(url, ""), Site.checkName(site));
    }

    /** An S3 server other than Amazon's. It must have conditional writes. */
    public TierOptions endpoint(URI endpoint) {
        address = CloudAddress.parse(address.url(), endpoint.toString());
        return this;
    }

    /** Gives the tier these prices: {@code aws}, {@code google}, {@code azure} or the path of a file. */
    public TierOptions prices(String nameOrFile) throws IOException {
        prices = Prices.load(nameOrFile);
        return this;
    }

    /** Has the tier use these classes: {@code hot}, {@code cold}, or {@code mixed} for whichever is cheaper for each block. */
    public TierOptions storage(String classes) {
        this.classes = Classes.named(classes);
        return this;
    }
}
