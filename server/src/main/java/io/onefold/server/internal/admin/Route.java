package io.onefold.server.internal.admin;

import java.util.Arrays;
import java.util.Optional;

/** The admin port's routes. Names travel in the query, where nothing normalises them. */
enum Route {
    HEALTH("GET", "/health"),
    METRICS("GET", "/metrics"),
    PROOF("GET", "/proof"),
    USAGE("GET", "/v1/usage"),
    PROTECTION("GET", "/v1/protection"),
    COLLECT("POST", "/v1/gc"),
    VERIFY("POST", "/v1/verify"),
    REPAIR("POST", "/v1/repair"),
    LIST_BUCKETS("GET", "/v1/buckets"),
    GET_BUCKET("GET", "/v1/bucket"),
    PUT_BUCKET("PUT", "/v1/bucket"),
    DELETE_BUCKET("DELETE", "/v1/bucket"),
    GET_SETTINGS("GET", "/v1/bucket/settings"),
    SET_QUOTA("PUT", "/v1/bucket/quota"),
    LIST_OBJECTS("GET", "/v1/objects"),
    DELETE_OBJECTS("POST", "/v1/objects/delete"),
    LIST_VERSIONS("GET", "/v1/versions"),
    DELETE_VERSIONS("POST", "/v1/versions/delete"),
    GET_OBJECT("GET", "/v1/object"),
    PUT_OBJECT("PUT", "/v1/object"),
    LIST_USERS("GET", "/v1/users"),
    GET_USER("GET", "/v1/user"),
    ADD_USER("POST", "/v1/user"),
    DELETE_USER("DELETE", "/v1/user"),
    ADD_KEY("POST", "/v1/user/key"),
    REVOKE_KEY("POST", "/v1/user/revoke"),
    ROTATE_KEYS("POST", "/v1/user/rotate"),
    CLUSTER("GET", "/v1/cluster"),
    REMOVE_NODE("POST", "/v1/cluster/remove"),
    KEEP_NODE("POST", "/v1/cluster/keep"),
    REPLACE_NODE("POST", "/v1/cluster/replace"),
    PUSH("POST", "/v1/tier/push"),
    FAILURE("GET", "/v1/failure");

    /** Describes the object in the reply to {@link #GET_OBJECT}, as URL-encoded JSON. */
    static final String OBJECT_HEADER = "Onefold-Object";

    /** Starts the name of each query parameter that holds user metadata. */
    static final String METADATA_PREFIX = "meta.";

    final String method;
    final String path;

    Route(String method, String path) {
        this.method = method;
        this.path = path;
    }

    static Optional<Route> find(String method, String path) {
        return Arrays.stream(values())
                .filter(route -> route.method.equals(method) && route.path.equals(path))
                .findFirst();
    }

    boolean needsToken() {
        return this != HEALTH && this != METRICS && this != PROOF;
    }
}
