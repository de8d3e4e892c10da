package io.onefold.s3.internal.calls;

import java.util.List;

/** A request for each route, so that a test covers the routes of the future too. */
public final class RouteSamples {
    public record Sample(String name, String method, boolean isOnObject, List<String> selectors) {
        @Override
        public String toString() {
            return name;
        }
    }

    private RouteSamples() {}

    /** Those that act on an existing bucket and are signed in the usual way. */
    public static List<Sample> onABucket() {
        return new Routes()
                .all().stream()
                        .filter(route ->
                                route.needsBucket() && !route.equals(Routes.PREFLIGHT) && !route.equals(Routes.FORM))
                        .map(route -> new Sample(
                                route.name(), route.method(), route.target() == Route.Target.OBJECT, route.selectors()))
                        .toList();
    }
}
