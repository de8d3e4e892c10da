package io.onefold.s3.internal.auth;

/** Who sent a request. */
public sealed interface Caller {

    /** The request carries no signature. */
    record Anonymous() implements Caller {}

    /** The request's head is signed with this key, and {@code chain} checks the signatures in its body. */
    record Signed(String accessKey, SignatureChain chain) implements Caller {}
}
