package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A PEM file with a new certificate and its key, and a client's context that trusts it. */
record SelfSigned(Path pem, SSLContext trust) {
    private static final String PASSWORD = "unused";

    static SelfSigned in(Path folder) throws Exception {
        Path file = folder.resolve("keys.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process process = new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-alias",
                        "node",
                        "-dname",
                        "CN=localhost",
                        "-storepass",
                        PASSWORD,
                        "-keystore",
                        file.toString())
                .start();
        assertThat(process.waitFor()).isZero();

        KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        Path pem = Files.writeString(
                folder.resolve("node.pem"),
                block("CERTIFICATE", keys.getCertificate("node").getEncoded())
                        + block(
                                "PRIVATE KEY",
                                keys.getKey("node", PASSWORD.toCharArray()).getEncoded()));
        TrustManagerFactory managers = TrustManagerFactory.getInstance("PKIX");
        managers.init(keys);
        SSLContext trust = SSLContext.getInstance("TLS");
        trust.init(null, managers.getTrustManagers(), null);
        return new SelfSigned(pem, trust);
    }

    private static String block(String label, byte[] content) {
        return "-----BEGIN " + label + "-----\n" + Base64.getMimeEncoder().encodeToString(content) + "\n-----END "
                + label + "-----\n";
    }
}
