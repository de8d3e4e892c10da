package io.onefold.s3.internal.access;

import java.util.List;
import java.util.stream.Collectors;

/** The grants on a bucket or a version. A grantee is a user's name or a group's URI. */
public record Acl(List<Grant> grants) {
    static final String ALL_USERS = "http://acs.amazonaws.com/groups/global/AllUsers";
    static final String AUTHENTICATED_USERS = "http://acs.amazonaws.com/groups/global/AuthenticatedUsers";

    /** Amazon's service for access logs. Nobody here is in it. */
    static final String LOG_DELIVERY = "http://acs.amazonaws.com/groups/s3/LogDelivery";

    /** No grant at all, which the empty text cannot stand for. */
    private static final String NO_GRANTS = "-";

    record Grant(Permission permission, String grantee) {
        boolean isToGroup() {
            return grantee.contains("/");
        }

        boolean isPublic() {
            return grantee.equals(ALL_USERS) || grantee.equals(AUTHENTICATED_USERS);
        }
    }

    public static Acl privateTo(String owner) {
        return new Acl(List.of(new Grant(Permission.FULL_CONTROL, owner)));
    }

    static Acl decode(String stored, String owner) {
        if (stored.isEmpty()) {
            return privateTo(owner);
        }
        return new Acl(stored.lines()
                .filter(line -> !line.equals(NO_GRANTS))
                .map(line -> line.split(" ", 2))
                .map(words -> new Grant(Permission.valueOf(words[0]), words[1]))
                .toList());
    }

    /** A line for each grant, or nothing if it is private. */
    public String encode(String owner) {
        if (equals(privateTo(owner))) {
            return "";
        }
        return grants.isEmpty()
                ? NO_GRANTS
                : grants.stream()
                        .map(grant -> grant.permission + " " + grant.grantee)
                        .collect(Collectors.joining("\n"));
    }

    public boolean isPublic() {
        return grants.stream().anyMatch(Grant::isPublic);
    }

    public boolean grantsOnlyTo(String user) {
        return grants.stream().allMatch(grant -> grant.grantee.equals(user));
    }

    boolean permits(String user, Permission wanted, boolean ignorePublic) {
        for (Grant grant : grants) {
            boolean applies = grant.isPublic()
                    ? !ignorePublic && (grant.grantee.equals(ALL_USERS) || !user.isEmpty())
                    : grant.grantee.equals(user);
            if (applies && (grant.permission == wanted || grant.permission == Permission.FULL_CONTROL)) {
                return true;
            }
        }
        return false;
    }
}
