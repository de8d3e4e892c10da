package io.onefold.s3.internal.tls;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A certificate chain, the server's own first, and the private key that belongs to it. */
record Identity(List<X509Certificate> chain, PrivateKey key) {
    private static final String CERTIFICATE = "CERTIFICATE";
    private static final String KEY = "PRIVATE KEY";
    private static final Set<String> KEY_LABELS = Set.of(KEY, "RSA " + KEY, "EC " + KEY);

    /** For each kind of key, a signature by which to test it. */
    private static final Map<String, String> SIGNATURES =
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");

    static Identity of(PemFile chainFile, PemFile keyFile) throws IOException {
        List<X509Certificate> chain = certificates(chainFile);
        PemFile.Block block = keyBlock(keyFile);
        byte[] encoded = keyFile.decode(block);
        PublicKey own = chain.getFirst().getPublicKey();
        Optional<PrivateKey> key = keyFor(own, block.label(), encoded);
        if (key.isPresent()) {
            return new Identity(chain, key.get());
        }
        if (chain.stream()
                .anyMatch(c -> keyFor(c.getPublicKey(), block.label(), encoded).isPresent())) {
            throw chainFile.fault("is in the wrong order: the server's own certificate must come first");
        }
        if (!SIGNATURES.containsKey(own.getAlgorithm())) {
            throw chainFile.fault("is for a key of type " + own.getAlgorithm() + "; use RSA, EC or Ed25519");
        }
        throw keyFile.fault("does not match the certificate in " + chainFile);
    }

    private static List<X509Certificate> certificates(PemFile file) throws IOException {
        List<X509Certificate> chain = new ArrayList<>();
        for (PemFile.Block block : file.blocks(CERTIFICATE)) {
            try {
                X509Certificate certificate = (X509Certificate) CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(file.decode(block)));
                // Joining cert.pem and fullchain.pem gives the first one twice.
                if (!chain.contains(certificate)) {
                    chain.add(certificate);
                }
            } catch (CertificateException e) {
                throw file.fault("is damaged: certificate " + (chain.size() + 1) + " cannot be read");
            }
        }
        if (chain.isEmpty()) {
            throw file.fault(
                    file.blocks(KEY).isEmpty()
                            ? "has no certificate in PEM form (-----BEGIN CERTIFICATE-----)"
                            : "holds a private key and no certificate; are the two files swapped?");
        }
        return chain;
    }

    private static PemFile.Block keyBlock(PemFile file) throws IOException {
        List<PemFile.Block> keys = file.blocks(KEY);
        if (keys.isEmpty()) {
            throw file.fault(
                    file.blocks(CERTIFICATE).isEmpty()
                            ? "has no private key in PEM form (-----BEGIN PRIVATE KEY-----)"
                            : "holds a certificate and no private key");
        }
        if (keys.size() > 1) {
            throw file.fault("holds more than one private key");
        }
        PemFile.Block key = keys.getFirst();
        if (key.label().startsWith("ENCRYPTED") || key.content().contains("Proc-Type:")) {
            throw file.fault("is encrypted; write a copy without a passphrase: openssl pkey -in KEY -out COPY");
        }
        if (!KEY_LABELS.contains(key.label())) {
            throw file.fault("holds a key of the wrong kind for TLS: " + key.label());
        }
        return key;
    }

    /** The encoded key, if what it signs passes with {@code publicKey}. */
    private static Optional<PrivateKey> keyFor(PublicKey publicKey, String label, byte[] encoded) {
        String algorithm = SIGNATURES.get(publicKey.getAlgorithm());
        if (algorithm == null) {
            return Optional.empty();
        }
        try {
            byte[] pkcs8 = label.equals(KEY) ? encoded : Pkcs8.wrap(encoded, publicKey);
            PrivateKey key =
                    KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
            Signature signature = Signature.getInstance(algorithm);
            signature.initSign(key);
            signature.update(publicKey.getEncoded());
            byte[] signed = signature.sign();
            signature.initVerify(publicKey);
            signature.update(publicKey.getEncoded());
            return signature.verify(signed) ? Optional.of(key) : Optional.empty();
        } catch (GeneralSecurityException e) {
            return Optional.empty();
        }
    }

    @Override
    public String toString() {
        X509Certificate own = chain.getFirst();
        return "'" + own.getSubjectX500Principal() + "', valid until "
                + own.getNotAfter().toInstant();
    }
}
