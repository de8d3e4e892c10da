package io.onefold.s3.internal.access;

import io.onefold.objects.Users;
import io.onefold.s3.internal.access.Acl.Grant;
import io.onefold.s3.internal.wire.ErrorCode;
import io.onefold.s3.internal.wire.S3Error;
import io.onefold.s3.internal.wire.S3Request;
import io.onefold.s3.internal.wire.XmlElement;
import io.onefold.s3.internal.wire.XmlWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The three forms in which a request gives an ACL: canned, in grant headers, and as XML. */
public final class AclForms {
    public static final String CANNED = "x-amz-acl";

    /** The headers of the first two forms. */
    public static final List<String> HEADERS = Stream.concat(
                    Stream.of(CANNED), Stream.of(Permission.values()).map(Permission::header))
            .toList();

    static final String OWNER_FULL_CONTROL = "bucket-owner-full-control";

    private static final int MAX_GRANTS = 100;
    private static final Pattern GRANTEE = Pattern.compile("\\s*(\\w+)\\s*=\\s*\"?([^\"\\s]+)\"?\\s*");

    private AclForms() {}

    /** The ACL in a request's headers, for something that {@code owner} owns. */
    public static Optional<Acl> inHeaders(S3Request request, String owner, String bucketOwner, Users users)
            throws IOException {
        List<Grant> grants = new ArrayList<>();
        for (Permission permission : Permission.values()) {
            String header = request.headers().getOrDefault(permission.header(), "");
            for (String text : header.isEmpty() ? List.<String>of() : List.of(header.split(",", -1))) {
                Matcher grantee = GRANTEE.matcher(text);
                if (!grantee.matches()) {
                    throw ErrorCode.INVALID_ARGUMENT.error(permission.header() + " must list id=USER or uri=GROUP.");
                }
                add(grants, permission, grantee.group(1), grantee.group(2), users);
            }
        }
        String canned = request.headers().getOrDefault(CANNED, "");
        if (canned.isEmpty()) {
            return grants.isEmpty() ? Optional.empty() : Optional.of(new Acl(grants));
        }
        if (!grants.isEmpty()) {
            throw ErrorCode.INVALID_REQUEST.error("A request cannot have both a canned ACL and grants.");
        }
        return Optional.of(canned(canned, owner, bucketOwner));
    }

    private static Acl canned(String name, String owner, String bucketOwner) throws S3Error {
        List<Grant> others = switch (name) {
            case "private", "aws-exec-read" -> List.of();
            case "public-read" -> List.of(new Grant(Permission.READ, Acl.ALL_USERS));
            case "public-read-write" ->
                List.of(new Grant(Permission.READ, Acl.ALL_USERS), new Grant(Permission.WRITE, Acl.ALL_USERS));
            case "authenticated-read" -> List.of(new Grant(Permission.READ, Acl.AUTHENTICATED_USERS));
            case "log-delivery-write" ->
                List.of(
                        new Grant(Permission.WRITE, Acl.LOG_DELIVERY),
                        new Grant(Permission.READ_ACP, Acl.LOG_DELIVERY));
            case "bucket-owner-read" -> List.of(new Grant(Permission.READ, bucketOwner));
            case OWNER_FULL_CONTROL -> List.of(new Grant(Permission.FULL_CONTROL, bucketOwner));
            default ->
                throw ErrorCode.INVALID_ARGUMENT
                        .error("That is not a canned ACL.")
                        .detail("ArgumentValue", name);
        };
        return new Acl(Stream.concat(
                        others.stream().filter(grant -> !grant.grantee().equals(owner)),
                        Stream.of(new Grant(Permission.FULL_CONTROL, owner)))
                .toList());
    }

    public static Acl parse(byte[] document, String owner, Users users) throws IOException {
        XmlElement policy = XmlElement.parse(document, "AccessControlPolicy");
        policy.allowOnly("Owner", "AccessControlList");
        Optional<XmlElement> named = policy.child("Owner");
        if (named.isPresent() && !named.get().find("ID").orElse(owner).trim().equals(owner)) {
            throw ErrorCode.ACCESS_DENIED.error("An ACL cannot change the owner.");
        }
        XmlElement list = policy.child("AccessControlList").orElseThrow(() -> malformed("an AccessControlList"));
        list.allowOnly("Grant");
        List<Grant> grants = new ArrayList<>();
        for (XmlElement grant : list.children()) {
            String name = grant.require("Permission").trim();
            Permission permission = Stream.of(Permission.values())
                    .filter(known -> known.name().equals(name))
                    .findFirst()
                    .orElseThrow(() -> malformed("a known Permission in each grant"));
            XmlElement grantee = grant.child("Grantee").orElseThrow(() -> malformed("a Grantee in each grant"));
            String kind = Stream.of("ID", "URI", "EmailAddress")
                    .filter(element -> !grantee.children(element).isEmpty())
                    .findFirst()
                    .orElseThrow(() -> malformed("an ID or a URI in each Grantee"));
            add(grants, permission, kind, grantee.require(kind).trim(), users);
        }
        return new Acl(grants);
    }

    /** The grant headers that give this ACL. */
    static Map<String, String> toHeaders(Acl acl) {
        Map<String, String> headers = new HashMap<>();
        for (Grant grant : acl.grants()) {
            headers.merge(
                    grant.permission().header(),
                    (grant.isToGroup() ? "uri=" : "id=") + grant.grantee(),
                    (a, b) -> a + "," + b);
        }
        return headers;
    }

    public static XmlWriter toXml(Acl acl, String owner) {
        XmlWriter xml =
                user(XmlWriter.document("AccessControlPolicy"), "Owner", owner).start("AccessControlList");
        for (Grant grant : acl.grants()) {
            xml.start("Grant")
                    .start("Grantee")
                    .attribute("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance")
                    .attribute("xsi:type", grant.isToGroup() ? "Group" : "CanonicalUser");
            if (grant.isToGroup()) {
                xml.text("URI", grant.grantee());
            } else {
                xml.text("ID", grant.grantee()).text("DisplayName", grant.grantee());
            }
            xml.end().text("Permission", grant.permission().name()).end();
        }
        return xml;
    }

    public static XmlWriter user(XmlWriter xml, String element, String name) {
        return xml.start(element).text("ID", name).text("DisplayName", name).end();
    }

    private static void add(List<Grant> grants, Permission permission, String kind, String grantee, Users users)
            throws IOException {
        if (grants.size() == MAX_GRANTS) {
            throw malformed("at most " + MAX_GRANTS + " grants");
        }
        boolean isKnown = switch (kind.toLowerCase(Locale.ROOT)) {
            case "id" -> users.find(grantee).isPresent();
            case "uri" ->
                List.of(Acl.ALL_USERS, Acl.AUTHENTICATED_USERS, Acl.LOG_DELIVERY)
                        .contains(grantee);
            case "emailaddress" ->
                throw ErrorCode.UNRESOLVABLE_GRANT_BY_EMAIL_ADDRESS.error(
                        "Users have no e-mail addresses. Grant by id.");
            default -> false;
        };
        if (!isKnown) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("A grant names no known user or group.")
                    .detail("ArgumentValue", grantee);
        }
        grants.add(new Grant(permission, grantee));
    }

    private static S3Error malformed(String need) {
        return ErrorCode.MALFORMED_ACL.error("An ACL must have " + need + ".");
    }
}
