package io.onefold.server.internal.admin;

import io.onefold.core.CorruptDataException;
import io.onefold.core.OnefoldException;
import io.onefold.core.StoreFullException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.objects.ObjectStoreException;
import io.onefold.objects.ObjectStoreException.Reason;
import io.onefold.server.internal.storage.StorageUnavailableException;
import io.onefold.server.internal.text.Failures;
import java.io.IOException;

/** A failure as it crosses the admin API. The code is S3's where S3 has one. */
record Problem(int status, String code, String message) {
    static final Problem UNAUTHORIZED = new Problem(
            401, "Unauthorized", "send the token from admin.json in the data folder, as Authorization: Bearer TOKEN");
    static final Problem NO_SUCH_ROUTE = new Problem(404, "NoSuchRoute", "the admin API has no such route");
    static final Problem NO_SUCH_FAILURE =
            new Problem(404, "NoSuchFailure", "the connection to the server broke; run the command again");
    static final Problem STOPPING = new Problem(503, "Stopping", "the server is shutting down; run the command again");

    static final Problem UNKNOWN_HOST = new Problem(
            403,
            "UnknownHost",
            "the console does not answer under this name; open it by the server's IP address, or give the name to"
                    + " 'onefold serve' in --admin-listen or --domain");
    static final Problem CROSS_SITE = new Problem(
            403,
            "CrossSite",
            "the request did not come from the console's own page; a proxy must pass the Host header on");

    static Problem of(Throwable failure) {
        String message = Failures.describe(failure);
        return switch (failure) {
            case ObjectStoreException e ->
                new Problem(e.reason().httpStatus(), e.reason().s3Code(), message);
            case StorageUnavailableException e -> new Problem(STOPPING.status, STOPPING.code, message);
            case StoreUnavailableException e -> new Problem(503, "Unavailable", message);
            case StoreFullException e -> new Problem(507, "StoreFull", message);
            case CorruptDataException e -> new Problem(500, "CorruptData", message);
            default -> new Problem(500, "InternalError", message);
        };
    }

    IOException toException() {
        for (Reason reason : Reason.values()) {
            if (reason.s3Code().equals(code)) {
                return new ObjectStoreException(reason, message);
            }
        }
        return switch (code) {
            case "Unavailable" -> new StoreUnavailableException(message);
            case "StoreFull" -> new StoreFullException(message);
            case "CorruptData" -> new CorruptDataException(message);
            case "Stopping", "Unauthorized" -> new StorageUnavailableException(message);
            default -> new OnefoldException(message);
        };
    }
}
