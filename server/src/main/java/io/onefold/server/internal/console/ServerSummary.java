package io.onefold.server.internal.console;

import io.onefold.server.internal.text.Text;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/**
 * This process and its folders. Nothing here needs the store to answer.
 *
 * @param mostFoldersOnADisk how many of them one failed file system would take
 */
public record ServerSummary(
        String version, URI s3Url, boolean cluster, int cores, long mostFoldersOnADisk, List<Folder> folders) {
    /** The sizes are those of the disk that it is on, and 0 unless it is {@code present} with its part of the store. */
    public record Folder(String path, boolean present, long capacityBytes, long freeBytes) {}

    public static ServerSummary of(ConsoleSetup node) {
        List<Path> present = node.folders().present();
        return new ServerSummary(
                Text.version(),
                node.s3Url(),
                node.storage().condition().nodes() > 0,
                Runtime.getRuntime().availableProcessors(),
                Room.disksOf(node.folders()).stream()
                        .mapToLong(Room.Holder::shares)
                        .max()
                        .orElse(0),
                node.folders().given().stream()
                        .map(folder -> describe(folder, present.contains(folder)))
                        .toList());
    }

    private static Folder describe(Path folder, boolean isPresent) {
        File disk = folder.toFile();
        return new Folder(
                folder.toAbsolutePath().normalize().toString(),
                isPresent,
                isPresent ? disk.getTotalSpace() : 0,
                isPresent ? disk.getUsableSpace() : 0);
    }
}
