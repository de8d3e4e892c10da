package io.onefold.server.internal.admin;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The admin port's routes, which {@code openapi.json} describes. Names travel in the query, where nothing normalises them. */
enum Route {
    HEALTH("GET", "/health"),
    LIVE("GET", "/health/live"),
    READY("GET", "/health/ready"),
    METRICS("GET", "/metrics"),
    PROOF("GET", "/proof", "challenge"),
    OPENAPI("GET", "/openapi.json"),
    PAGE("GET", "/"),
    ASSET("GET", Route.ASSETS + "{folder}/{file}"),
    LOG_IN("POST", "/v1/session"),
    LOG_OUT("DELETE", "/v1/session"),
    SERVER("GET", "/v1/server"),
    USAGE("GET", "/v1/usage"),
    HISTORY("GET", "/v1/history"),
    PROTECTION("GET", "/v1/protection"),
    FINGERPRINTS("GET", "/v1/fingerprints"),
    LIST_JOBS("GET", "/v1/jobs"),
    START_JOB("POST", "/v1/jobs", "job", "throttled"),
    COLLECT("POST", "/v1/gc", "throttled"),
    VERIFY("POST", "/v1/verify", "bucket", "key"),
    REPAIR("POST", "/v1/repair"),
    LIST_BUCKETS("GET", "/v1/buckets", "after"),
    GET_BUCKET("GET", "/v1/bucket", "bucket"),
    PUT_BUCKET("PUT", "/v1/bucket", "bucket"),
    CREATE_BUCKET("POST", "/v1/bucket", "bucket", "owner", "versioning", "objectLock"),
    DELETE_BUCKET("DELETE", "/v1/bucket", "bucket"),
    GET_SETTINGS("GET", "/v1/bucket/settings", "bucket"),
    SET_QUOTA("PUT", "/v1/bucket/quota", "bucket", "bytes"),
    SET_VERSIONING("PUT", "/v1/bucket/versioning", "bucket", "enabled"),
    SET_OBJECT_LOCK("PUT", "/v1/bucket/lock", "bucket", "mode", "days"),
    LIST_FOLDER("GET", "/v1/folder", "bucket", "prefix", "after", "deleted"),
    LIST_OBJECTS("GET", "/v1/objects", "bucket", "prefix", "after"),
    DELETE_OBJECTS("POST", "/v1/objects/delete", "bucket"),
    LIST_VERSIONS("GET", "/v1/versions", "bucket", "prefix", "after"),
    DELETE_VERSIONS("POST", "/v1/versions/delete", "bucket", "bypassGovernance"),
    GET_OBJECT("GET", "/v1/object", "bucket", "key", "versionId"),
    PUT_OBJECT("PUT", "/v1/object", "bucket", "key", "contentType"),
    GET_DETAILS("GET", "/v1/object/details", "bucket", "key", "versionId"),
    SET_HOLD("PUT", "/v1/object/hold", "bucket", "key", "versionId", "enabled"),
    SET_RETENTION("PUT", "/v1/object/retention", "bucket", "key", "versionId", "mode", "until", "bypassGovernance"),
    REVERT_OBJECT("POST", "/v1/object/revert", "bucket", "key", "versionId"),
    SHARE_OBJECT("POST", "/v1/object/share", "bucket", "key", "versionId", "seconds", "endpoint"),
    LIST_USERS("GET", "/v1/users", "after"),
    GET_USER("GET", "/v1/user", "name"),
    ADD_USER("POST", "/v1/user", "name"),
    DELETE_USER("DELETE", "/v1/user", "name"),
    ADD_KEY("POST", "/v1/user/key", "name"),
    REVOKE_KEY("POST", "/v1/user/revoke", "name"),
    ROTATE_KEYS("POST", "/v1/user/rotate", "name"),
    CLUSTER("GET", "/v1/cluster"),
    GROUPS("GET", "/v1/cluster/groups"),
    REMOVE_NODE("POST", "/v1/cluster/remove", "node"),
    KEEP_NODE("POST", "/v1/cluster/keep", "node"),
    REPLACE_NODE("POST", "/v1/cluster/replace", "node", "force"),
    TIER("GET", "/v1/tier", "bill"),
    PUSH("POST", "/v1/tier/push"),
    FAILURE("GET", "/v1/failure", "transfer");

    /** Describes the object in the reply to {@link #GET_OBJECT}, as URL-encoded JSON. */
    static final String OBJECT_HEADER = "Onefold-Object";

    /** Starts the name of each query parameter that holds user metadata. */
    static final String METADATA_PREFIX = "meta.";

    /** Starts the path of each of the console's files. */
    static final String ASSETS = "/console/";

    final String method;
    final String path;

    /** The query parameters that it can read, so that none is left out of the description. */
    @SuppressWarnings("ImmutableEnumChecker")
    final List<String> parameters;

    Route(String method, String path, String... parameters) {
        this.method = method;
        this.path = path;
        this.parameters = List.of(parameters);
    }

    static Optional<Route> find(String method, String path) {
        String pattern = path.startsWith(ASSETS) ? ASSET.path : path;
        return Arrays.stream(values())
                .filter(route -> route.method.equals(method) && route.path.equals(pattern))
                .findFirst();
    }

    /** Whether it needs the token, or a session of the console in its place. */
    boolean needsToken() {
        return path.startsWith("/v1/") && this != LOG_IN;
    }
}
