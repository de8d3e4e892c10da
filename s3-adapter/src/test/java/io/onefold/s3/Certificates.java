package io.onefold.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.s3.internal.tls.TlsFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** A throwaway authority and what it issues, written by the {@code openssl} program as it would for a user. */
final class Certificates {
    static final String EC = "ecparam -genkey -name prime256v1";

    private final Path folder;

    Certificates(Path folder) throws IOException {
        this.folder = folder;
        openssl(EC + " -out root.key");
        openssl("req -x509 -new -key root.key -subj /CN=root -out root.crt");
        openssl(EC + " -out issuer.key");
        openssl("req -x509 -new -key issuer.key -subj /CN=issuer -CA root.crt -CAkey root.key -out issuer.crt");
    }

    /** Writes a key with this command, and a chain that clients can follow only with its second certificate. */
    TlsFiles.Location issue(String name, String keyCommand) throws IOException {
        String[] words = keyCommand.split(" ", 2);
        openssl(words[0] + " -out " + name + ".key " + words[1]);
        openssl("req -x509 -new -key " + name + ".key -subj /CN=" + name + " -CA issuer.crt -CAkey issuer.key"
                + " -addext subjectAltName=IP:127.0.0.1 -out " + name + ".crt");
        return new TlsFiles.Location(
                write(name + ".chain", read(name + ".crt") + read("issuer.crt")), folder.resolve(name + ".key"));
    }

    String read(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }

    Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    /** Returns what it printed. */
    String openssl(String arguments) throws IOException {
        Process process = new ProcessBuilder(("openssl " + arguments).split(" ", -1))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
        return output;
    }

    TrustManager[] trust() {
        try (InputStream root = Files.newInputStream(folder.resolve("root.crt"))) {
            KeyStore roots = KeyStore.getInstance("PKCS12");
            roots.load(null, null);
            roots.setCertificateEntry(
                    "root", CertificateFactory.getInstance("X.509").generateCertificate(root));
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(roots);
            return factory.getTrustManagers();
        } catch (IOException | GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    /** A client that has no session to resume. */
    SSLContext newClient() throws GeneralSecurityException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust(), null);
        return context;
    }
}
