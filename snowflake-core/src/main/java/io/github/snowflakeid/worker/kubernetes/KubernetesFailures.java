package io.github.snowflakeid.worker.kubernetes;

import io.github.snowflakeid.internal.Causes;
import io.github.snowflakeid.internal.Diagnosis;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.internal.SettingException;
import io.github.snowflakeid.worker.kubernetes.LeaseApi.Reply;
import io.github.snowflakeid.worker.kubernetes.internal.ClusterAccess;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells what waiting can cure from what it cannot, and names the fix. */
record KubernetesFailures(ClusterAccess access) {

    private static final Pattern ACCOUNT = Pattern.compile("\"system:serviceaccount:([a-z0-9-]+):([a-z0-9.-]+)\"");

    private static final String ROLE = """
            apiVersion: rbac.authorization.k8s.io/v1
            kind: Role
            metadata:
              name: snowflake-ids
              namespace: "{namespace}"
            rules:
              - apiGroups: [coordination.k8s.io]
                resources: [leases]
                verbs: [get, list, create, update]
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: RoleBinding
            metadata:
              name: "snowflake-ids.{home}.{account}"
              namespace: "{namespace}"
            roleRef:
              apiGroup: rbac.authorization.k8s.io
              kind: Role
              name: snowflake-ids
            subjects:
              - kind: ServiceAccount
                name: "{account}"
                namespace: "{home}"
            """;

    RuntimeException of(IOException failure) {
        String causes = Messages.causes(failure);
        return new Diagnosis(server() + " did not answer: " + causes + ".", failure)
                .permanentIf(
                        Causes.include(failure, CertificateException.class),
                        server() + " has a certificate that is not trusted: " + causes + ".",
                        "Set snowflake.kubernetes.ca-file to the cluster's certificate authority, and"
                                + " snowflake.kubernetes.api-server to a name in the certificate.")
                .otherwise("Check that it runs, and that no NetworkPolicy keeps this pod from it.");
    }

    RuntimeException of(Reply reply) {
        int status = reply.status();
        if (status == 401) {
            return new SettingException(
                    "kubernetes.token-file",
                    access.tokenFile(),
                    server() + " refused its token twice (401).",
                    "Use a current token of a service account that exists in this cluster.");
        }
        String message = reply.body().text("message");
        String problem =
                server() + " answered " + status + (message.isEmpty() ? "" : " " + Messages.quote(message)) + ".";
        return new Diagnosis(problem, null)
                .permanentIf(
                        status == 403 && message.contains("exceeded quota"),
                        "Raise the namespace's ResourceQuota for Leases. Each worker ID that was ever used takes two.")
                .permanentIf(
                        status == 403 && message.contains("is being terminated"),
                        "That namespace is being deleted. Create it again, or correct snowflake.kubernetes.namespace.")
                .permanentIf(
                        status == 403 && message.matches("(?s).*denied (the )?request.*"),
                        "Exempt the starter's Leases from the admission webhook or policy that this message names.")
                .permanentIf(
                        status == 403 && message.contains("system:anonymous"),
                        "The token did not arrive. Point snowflake.kubernetes.api-server past any proxy that drops the Authorization header.")
                .permanentIf(status == 403 && message.matches("(?s).* cannot \\w+ resource .*"), grantRole(message))
                .permanentIf(
                        reply.lacks("namespaces"), "Create that namespace, or correct snowflake.kubernetes.namespace.")
                .permanentIf(status == 404, "Check that snowflake.kubernetes.api-server names an API server.")
                .permanentIf(
                        status == 400 || status == 422,
                        "Check snowflake.kubernetes.api-server, and the cluster's admission policies for Leases.")
                .temporaryIf(
                        status == 429, "It is throttling requests. Lower its load, or give this account a FlowSchema.")
                .temporaryIf(status >= 500, "Check the health of the control plane.")
                .otherwise(Diagnosis.UNKNOWN);
    }

    private String grantRole(String message) {
        Matcher account = ACCOUNT.matcher(message);
        boolean named = account.find();
        return "Let " + (named ? "the" : "your") + " service account use Leases, with kubectl apply:\n\n"
                + ROLE.replace("{namespace}", access.namespace())
                        .replace("{home}", named ? account.group(1) : access.namespace())
                        .replace("{account}", named ? account.group(2) : "your-service-account");
    }

    private String server() {
        return "The Kubernetes API server at " + access.apiServer();
    }
}
