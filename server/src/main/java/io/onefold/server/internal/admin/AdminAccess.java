package io.onefold.server.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.onefold.core.OnefoldException;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.node.Secrets;
import io.onefold.server.internal.text.Json;
import java.io.IOException;
import java.net.URI;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Where a running server's admin API is, and the token that it takes. Each start has a new token. */
public record AdminAccess(URI url, String token) {

    public static final String FILE = "admin.json";

    public AdminAccess {
        requireNonNull(url);
        requireNonNull(token);
    }

    /** What servers left in the folders, newest first. They may have died since. */
    public static List<AdminAccess> readFrom(DataFolders folders) throws IOException {
        List<DataFolders.Copy> copies = folders.read(FILE);
        Set<AdminAccess> found = new LinkedHashSet<>();
        for (DataFolders.Copy copy : copies) {
            try {
                found.add(Json.read(copy.content(), AdminAccess.class));
            } catch (IOException expected) {
                // The parser's message would quote the token, and another copy may be sound.
            }
        }
        if (found.isEmpty() && !copies.isEmpty()) {
            throw new OnefoldException(
                    copies.getFirst().file() + " is damaged; restart the server, which writes it again");
        }
        return List.copyOf(found);
    }

    public void writeTo(DataFolders folders) throws IOException {
        folders.write(FILE, Json.write(this) + "\n");
    }

    String authorization() {
        return "Bearer " + token;
    }

    /** Shows knowledge of the token without revealing it, so that a client can tell its server from a stranger. */
    String proof(String challenge) {
        return HexFormat.of().formatHex(Secrets.sign(token.getBytes(UTF_8), challenge));
    }

    @Override
    public String toString() {
        return "AdminAccess[" + url + "]";
    }
}
