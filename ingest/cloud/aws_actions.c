/* Tables of AWS's actions and error codes, from the names in its API references. */
#include "ingest/cloud/aws_actions.h"

#include "ingest/cloud/api_call.h"

/* Calls such as UpdateTrail can widen logging as well as narrow it, so they only modify. */
static const effect_rule_t effects[] = {
    {TEXT_INIT("GetCallerIdentity"), EFFECT_NONE},
    {TEXT_INIT("GetAccessKeyInfo"), EFFECT_NONE},
    {TEXT_INIT("ConsoleLogin"), EFFECT_NONE},
    {TEXT_INIT("Simulate*"), EFFECT_NONE},

    {TEXT_INIT("AssumeRole*"), EFFECT_MINT},
    {TEXT_INIT("AssumeRoot"), EFFECT_MINT},
    {TEXT_INIT("GetSessionToken"), EFFECT_MINT},
    {TEXT_INIT("GetFederationToken"), EFFECT_MINT},
    {TEXT_INIT("GetRoleCredentials"), EFFECT_MINT},
    {TEXT_INIT("GetCredentialsForIdentity"), EFFECT_MINT},
    {TEXT_INIT("GetAuthorizationToken"), EFFECT_MINT},
    {TEXT_INIT("CreateAccessKey"), EFFECT_MINT},
    {TEXT_INIT("CreateLoginProfile"), EFFECT_MINT},
    {TEXT_INIT("CreateServiceSpecificCredential"), EFFECT_MINT},

    {TEXT_INIT("DeleteAccessKey"), EFFECT_REVOKE},
    {TEXT_INIT("DeleteLoginProfile"), EFFECT_REVOKE},
    {TEXT_INIT("DeleteUser"), EFFECT_REVOKE},
    {TEXT_INIT("DeleteRole"), EFFECT_REVOKE},

    {TEXT_INIT("StopLogging"), EFFECT_STOP_LOGGING},
    {TEXT_INIT("DeleteTrail"), EFFECT_STOP_LOGGING},
    {TEXT_INIT("DeleteEventDataStore"), EFFECT_STOP_LOGGING},
    {TEXT_INIT("DeleteFlowLogs"), EFFECT_STOP_LOGGING},
    {TEXT_INIT("DeleteLogGroup"), EFFECT_STOP_LOGGING},
    {TEXT_INIT("DeleteLogStream"), EFFECT_STOP_LOGGING},
    {TEXT_INIT("DeleteDetector"), EFFECT_STOP_LOGGING},
    {TEXT_INIT("StopConfigurationRecorder"), EFFECT_STOP_LOGGING},

    {TEXT_INIT("*GetSecretValue"), EFFECT_READ_SECRET},
    {TEXT_INIT("GetPasswordData"), EFFECT_READ_SECRET},

    {TEXT_INIT("Invoke*"), EFFECT_EXECUTE},
    {TEXT_INIT("Execute*"), EFFECT_EXECUTE},
    {TEXT_INIT("SendCommand"), EFFECT_EXECUTE},
    {TEXT_INIT("StartSession"), EFFECT_EXECUTE},
    {TEXT_INIT("StartBuild"), EFFECT_EXECUTE},
    {TEXT_INIT("RunTask"), EFFECT_EXECUTE},

    {TEXT_INIT("Get*"), EFFECT_READ},
    {TEXT_INIT("BatchGet*"), EFFECT_READ},
    {TEXT_INIT("List*"), EFFECT_LIST},
    {TEXT_INIT("Describe*"), EFFECT_LIST},
    {TEXT_INIT("Head*"), EFFECT_LIST},
    {TEXT_INIT("Lookup*"), EFFECT_LIST},
    {TEXT_INIT("Create*"), EFFECT_CREATE},
    {TEXT_INIT("Copy*"), EFFECT_CREATE},
    {TEXT_INIT("RunInstances"), EFFECT_CREATE},
    {TEXT_INIT("Delete*"), EFFECT_DELETE},
    {TEXT_INIT("BatchDelete*"), EFFECT_DELETE},
    {TEXT_INIT("Terminate*"), EFFECT_DELETE},
    {TEXT_INIT("ScheduleKeyDeletion"), EFFECT_DELETE},
    {TEXT_INIT("Put*"), EFFECT_MODIFY},
    {TEXT_INIT("Update*"), EFFECT_MODIFY},
    {TEXT_INIT("Modify*"), EFFECT_MODIFY},
    {TEXT_INIT("Set*"), EFFECT_MODIFY},
    {TEXT_INIT("Add*"), EFFECT_MODIFY},
    {TEXT_INIT("Remove*"), EFFECT_MODIFY},
    {TEXT_INIT("Attach*"), EFFECT_MODIFY},
    {TEXT_INIT("Detach*"), EFFECT_MODIFY},
    {TEXT_INIT("Authorize*"), EFFECT_MODIFY},
    {TEXT_INIT("Revoke*"), EFFECT_MODIFY},
    {TEXT_INIT("Enable*"), EFFECT_MODIFY},
    {TEXT_INIT("Disable*"), EFFECT_MODIFY},
    {TEXT_INIT("Stop*"), EFFECT_MODIFY},
    {TEXT_INIT("Upload*"), EFFECT_MODIFY},
    {TEXT_INIT("CompleteMultipartUpload"), EFFECT_MODIFY},
};

/* Parts of the codes that mean "you may not" or "we do not know you". */
static const char *const refusals[] = {
    "AccessDenied",         "Unauthorized",       "NotAuthorized",         "Forbidden",
    "AuthFailure",          "ExpiredToken",       "InvalidToken",          "InvalidIdentityToken",
    "InvalidClientTokenId", "InvalidAccessKeyId", "SignatureDoesNotMatch", "UnrecognizedClient",
    "AllAccessDisabled",
};

effect_t aws_effect(text_t event_name) {
    return effect_look_up(event_name, effects, COUNT_OF(effects));
}

outcome_t aws_outcome(text_t error_code) {
    if (!error_code.size) {
        return OUTCOME_SUCCEEDED;
    }
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        text_t part = text_from(refusals[i]);
        for (size_t at = 0; at + part.size <= error_code.size; at++) {
            if (text_equal_nocase(text_slice(error_code, at, at + part.size), part)) {
                return OUTCOME_REFUSED;
            }
        }
    }
    return OUTCOME_FAILED;
}
