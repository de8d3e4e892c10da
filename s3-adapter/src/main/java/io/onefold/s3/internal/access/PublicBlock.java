package io.onefold.s3.internal.access;

import io.onefold.s3.internal.settings.XmlValues;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;

/** The four switches of a bucket's public access block. */
public enum PublicBlock {
    BLOCK_ACLS("BlockPublicAcls"),
    IGNORE_ACLS("IgnorePublicAcls"),
    BLOCK_POLICY("BlockPublicPolicy"),
    RESTRICT_BUCKET("RestrictPublicBuckets");

    public static final String ROOT = "PublicAccessBlockConfiguration";

    private final String element;

    PublicBlock(String element) {
        this.element = element;
    }

    public static Set<PublicBlock> parse(byte[] document) throws S3Error {
        XmlElement configuration = XmlElement.parse(document, ROOT);
        configuration.allowOnly(Stream.of(values()).map(block -> block.element).toArray(String[]::new));
        Set<PublicBlock> on = EnumSet.noneOf(PublicBlock.class);
        for (PublicBlock block : values()) {
            if (XmlValues.flag(configuration, block.element)) {
                on.add(block);
            }
        }
        return on;
    }

    public static String toXml(Set<PublicBlock> on) {
        XmlWriter xml = XmlWriter.document(ROOT);
        for (PublicBlock block : values()) {
            xml.text(block.element, on.contains(block));
        }
        return xml.toXml();
    }
}
