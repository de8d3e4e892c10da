package io.onefold.server.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.onefold.core.OnefoldException;
import io.onefold.server.internal.node.PrivateFiles;
import io.onefold.server.internal.text.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Where a running server's admin API is, and the token that it takes. Each start has a new token. */
public record AdminAccess(URI url, String token) {

    public AdminAccess {
        requireNonNull(url);
        requireNonNull(token);
    }

    public static Path fileIn(Path dataFolder) {
        return dataFolder.resolve("admin.json");
    }

    /** What the last server left in the folder. That server may have died since. */
    public static Optional<AdminAccess> readFrom(Path dataFolder) throws IOException {
        try {
            return Optional.of(Json.read(Files.readString(fileIn(dataFolder)), AdminAccess.class));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (JsonProcessingException e) {
            // The parser's message would quote the token.
            throw new OnefoldException(fileIn(dataFolder) + " is damaged; restart the server, which writes it again");
        }
    }

    public void writeTo(Path dataFolder) throws IOException {
        PrivateFiles.write(fileIn(dataFolder), Json.write(this) + "\n");
    }

    String authorization() {
        return "Bearer " + token;
    }

    /** Shows knowledge of the token without revealing it, so that a client can tell its server from a stranger. */
    String proof(String challenge) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(token.getBytes(UTF_8), mac.getAlgorithm()));
            return HexFormat.of().formatHex(mac.doFinal(challenge.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String toString() {
        return "AdminAccess[" + url + "]";
    }
}
