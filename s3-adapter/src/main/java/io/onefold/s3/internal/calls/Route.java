package io.onefold.s3.internal.calls;

import io.onefold.s3.internal.policy.Action;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One row of {@link Routes}.
 *
 * @param selectors the query parameters, and perhaps the copy source header, that pick this call
 * @param takes the other query parameters and the {@linkplain GuardedHeaders guarded headers} that it acts on
 * @param action what the caller needs on the bucket; null if the handler asks the guard itself
 * @param isAudited whether the audit log hears of it
 */
record Route(
        String name,
        String method,
        Target target,
        List<String> selectors,
        Set<String> takes,
        @Nullable Action action,
        Handler handler,
        boolean isAudited) {

    /** What the path names. */
    enum Target {
        SERVICE,
        BUCKET,
        OBJECT,
        NEW_BUCKET,
        BUCKET_OR_OBJECT;

        boolean fits(S3Request request) {
            if (request.bucket().isEmpty()) {
                return this == SERVICE;
            }
            return this == BUCKET_OR_OBJECT
                    || (request.key().isEmpty() ? this == BUCKET || this == NEW_BUCKET : this == OBJECT);
        }
    }

    /** Answers a call. */
    interface Handler {
        void answer(Call call) throws IOException;
    }

    Route unaudited() {
        return new Route(name, method, target, selectors, takes, action, handler, false);
    }

    boolean needsBucket() {
        return target != Target.SERVICE && target != Target.NEW_BUCKET;
    }

    boolean matches(S3Request request) {
        if (!method.equals(request.method()) || !target.fits(request)) {
            return false;
        }
        for (String selector : selectors) {
            if ((selector.equals(CopySource.HEADER) ? request.header(selector) : request.query(selector)) == null) {
                return false;
            }
        }
        return true;
    }

    /** Refuses a request that asks for more than this call does. */
    void requireUnderstood(S3Request request) throws S3Error {
        for (Map.Entry<String, String> parameter : request.query().entrySet()) {
            if (!isUnderstood(parameter.getKey(), parameter.getValue())) {
                throw ErrorCode.NOT_IMPLEMENTED.error(
                        "Onefold does not implement ?" + parameter.getKey() + " on this request.");
            }
        }
        for (Map.Entry<String, String> header : request.headers().entrySet()) {
            String name = header.getKey();
            if (GuardedHeaders.changesMeaning(name, header.getValue(), method) && !knows(name)) {
                throw ErrorCode.NOT_IMPLEMENTED
                        .error("Onefold does not implement what the header " + name + " asks of " + this.name + ".")
                        .detail("Header", name);
            }
        }
    }

    /**
     * An unknown parameter might select a call that is not built. Those have no value, so a read ignores one that has, as
     * links and redirects add them. S3 keeps those with "x-" for other uses.
     */
    private boolean isUnderstood(String parameter, String value) {
        boolean isRead = method.equals("GET") || method.equals("HEAD");
        return (isRead && !value.isEmpty() && !GuardedHeaders.isGuarded(parameter))
                || parameter.regionMatches(true, 0, "x-", 0, 2)
                || (knows(parameter) && !GuardedHeaders.isGuarded(parameter));
    }

    private boolean knows(String name) {
        return selectors.contains(name) || takes.contains(name);
    }
}
