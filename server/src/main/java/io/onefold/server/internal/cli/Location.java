package io.onefold.server.internal.cli;

import picocli.CommandLine.TypeConversionException;

/** A {@code BUCKET[/KEY]} argument. The key is taken as it is typed, and may be empty. */
record Location(String bucket, String key, boolean hasSlash) {
    static final Location NONE = new Location("", "", false);

    static Location parse(String text) {
        if (text.startsWith("s3://")) {
            throw new TypeConversionException("write BUCKET/KEY without s3://");
        }
        String[] parts = text.split("/", 2);
        if (parts[0].isEmpty()) {
            throw new TypeConversionException("'" + text + "' does not start with a bucket's name");
        }
        return new Location(parts[0], parts.length == 2 ? parts[1] : "", parts.length == 2);
    }

    /** Whether it stands for a folder of objects, and not for one. */
    boolean isPrefix() {
        return key.isEmpty() || key.endsWith("/");
    }

    @Override
    public String toString() {
        return hasSlash ? bucket + "/" + key : bucket;
    }
}
