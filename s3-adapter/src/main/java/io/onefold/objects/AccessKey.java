package io.onefold.objects;

/**
 * A key pair that signs S3 requests.
 *
 * @param id 1 to 128 printable ASCII characters, with no space, slash, comma or colon
 * @param secret 8 to 1,024 characters, when it is stored
 */
public record AccessKey(String id, String secret) {
    @Override
    public String toString() {
        return "AccessKey[" + id + "]";
    }
}
