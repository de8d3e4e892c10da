package io.onefold.server.internal.transfer;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A file's modification time and mode, which are kept in an object's user metadata as rclone keeps them. */
record FileMetadata(@Nullable Instant modified, @Nullable Integer mode) {
    private static final int TYPE_MASK = 0170000;
    private static final int FOLDER = 0040000;
    private static final int REGULAR = 0100000;
    private static final int LINK = 0120000;
    private static final int OWNER_READ = 0400;
    private static final List<PosixFilePermission> HIGHEST_BIT_FIRST = List.of(PosixFilePermission.values());
    private static final Pattern SECONDS = Pattern.compile("-?\\d{1,12}(\\.\\d{1,30})?");
    // Six digits, which are the type and the permissions. s3fs writes five, in decimal, and those are ignored.
    private static final Pattern MODE = Pattern.compile("0?(10|12|04)[0-7]{4}");

    static FileMetadata of(PosixFileAttributes file) {
        int mode = file.isSymbolicLink() ? LINK : file.isDirectory() ? FOLDER : REGULAR;
        for (PosixFilePermission permission : file.permissions()) {
            mode |= OWNER_READ >> HIGHEST_BIT_FIRST.indexOf(permission);
        }
        return new FileMetadata(file.lastModifiedTime().toInstant(), mode);
    }

    /** Any client can write metadata, so a value that makes no sense counts as absent. */
    static FileMetadata parse(Map<String, String> metadata) {
        String seconds = metadata.getOrDefault("mtime", "");
        String mode = metadata.getOrDefault("mode", "");
        return new FileMetadata(
                SECONDS.matcher(seconds).matches() ? toInstant(new BigDecimal(seconds)) : null,
                MODE.matcher(mode).matches() ? Integer.valueOf(mode, 8) : null);
    }

    private static Instant toInstant(BigDecimal seconds) {
        return Instant.ofEpochSecond(
                seconds.longValue(),
                seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
    }

    Map<String, String> toMap() {
        Map<String, String> metadata = new HashMap<>();
        if (modified != null) {
            BigDecimal seconds =
                    BigDecimal.valueOf(modified.getEpochSecond()).add(BigDecimal.valueOf(modified.getNano(), 9));
            metadata.put("mtime", seconds.stripTrailingZeros().toPlainString());
        }
        if (mode != null) {
            metadata.put("mode", (mode < REGULAR ? "0" : "") + Integer.toOctalString(mode));
        }
        return metadata;
    }

    boolean isLink() {
        return mode != null && (mode & TYPE_MASK) == LINK;
    }

    /** Read, write and execute only: metadata must not be able to plant a set-user-ID program. */
    Optional<Set<PosixFilePermission>> permissions() {
        return Optional.ofNullable(isLink() ? null : mode)
                .map(bits -> HIGHEST_BIT_FIRST.stream()
                        .filter(permission -> (bits & (OWNER_READ >> HIGHEST_BIT_FIRST.indexOf(permission))) != 0)
                        .collect(Collectors.toSet()));
    }

    /** Sets the time and the permissions of a file or folder, as far as they are known. */
    void applyTo(Path file) throws IOException {
        if (modified != null) {
            Files.setLastModifiedTime(file, FileTime.from(modified));
        }
        Optional<Set<PosixFilePermission>> permissions = permissions();
        if (permissions.isPresent()) {
            Files.setPosixFilePermissions(file, permissions.get());
        }
    }
}
