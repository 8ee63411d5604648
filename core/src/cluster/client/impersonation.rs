//! The headers by which a request is made in another user's name.

use super::ClientOptions;
use crate::diagnostic::{Code, Error};

impl ClientOptions {
    /// As client-go's `impersonatingRoundTripper`. Half an identity is an error, or the request would have the caller's own rights.
    pub(crate) fn impersonation(&self) -> Result<Vec<(String, String)>, Error> {
        let refuse = |message| Err(Error::new(Code::InvalidArgument, message));
        let groups = self.as_groups.iter().map(|group| ("impersonate-group", group));
        let named = self.as_user.iter().map(|user| ("impersonate-user", user));
        let named = named.chain(self.as_uid.iter().map(|uid| ("impersonate-uid", uid))).chain(groups);
        let headers: Vec<_> = named.map(|(header, name)| (header.to_owned(), name.clone())).collect();
        if self.as_user.is_none() && !headers.is_empty() {
            return refuse("a group or a uid can be impersonated only together with a user");
        }
        if headers.iter().any(|(_, name)| name.trim().is_empty() || name.contains(char::is_control)) {
            return refuse("a user, group or uid to impersonate must be one line of text, and not empty");
        }
        Ok(headers)
    }
}
