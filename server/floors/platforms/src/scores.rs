//! Released marks, sent by the platform's Assignment and Grade service.

use std::time::{Duration, Instant};

use chrono::{SecondsFormat, Utc};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};
use sqlx::types::Json;
use stallmanite_cause::cause;
use stallmanite_reports::ReleasedMarks;
use stallmanite_types::{Result, stored_cause};
use url::Url;

use crate::Platforms;
use crate::http::{self, Setback};
use crate::message::{LINE_ITEM_SCOPE, SCORE_SCOPE};
use crate::sync::Exchange;

/// After this long, an exchange gives other courses their turn.
const TURN: Duration = Duration::from_secs(30);
const LINE_ITEM: &str = "application/vnd.ims.lis.v2.lineitem+json";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LineItem {
    id: String,
    resource_id: Option<String>,
}

/// Moodle's line items have a query, which must stay at the end.
fn scores_of(mut line_item: Url) -> Url {
    line_item.set_path(&format!("{}/scores", line_item.path().trim_end_matches('/')));
    line_item
}

/// The platform scales a score to its column, and needs a maximum above 0 for that.
fn maximum(released: &ReleasedMarks) -> f64 {
    if released.out_of > 0.0 { released.out_of } else { 1.0 }
}

impl Platforms {
    /// Stores what the gradebook should have for each student. It asks nothing of the platform.
    pub(crate) async fn note_marks(
        &self,
        exchange: &Exchange,
        released: &ReleasedMarks,
    ) -> Result<()> {
        let score = |(&user_id, mark): (&i64, &stallmanite_types::Mark)| {
            let comments = mark.feedback.iter().chain(&mark.adjustment_comment).cloned();
            let comment = Some(Vec::from_iter(comments).join("\n\n")).filter(|it| !it.is_empty());
            (
                user_id,
                Json(
                    json!({"scoreGiven": mark.total, "scoreMaximum": maximum(released), "comment": comment}),
                ),
            )
        };
        let (ids, scores): (Vec<_>, Vec<_>) = released.marks.iter().map(score).collect();
        let query = sqlx::query(
            "WITH due AS (
                 SELECT m.subject, CASE WHEN role = 'student' THEN jsonb_strip_nulls(score) END AS score
                 FROM course_members m LEFT JOIN identities i ON (i.issuer, i.subject) = ($2, m.subject)
                 LEFT JOIN unnest($3::bigint[], $4::jsonb[]) released (user_id, score) USING (user_id)
                 WHERE course_id = $1)
             UPDATE course_members m SET owed = score, error = NULL FROM due
             WHERE (course_id, m.subject) = ($1, due.subject) AND owed IS DISTINCT FROM score",
        );
        let query =
            query.bind(exchange.course.id).bind(&exchange.platform.realm).bind(ids).bind(scores);
        query.execute(&mut *self.db.connection().await?).await?;
        Ok(())
    }

    /// Finds the contest's column among the course's, or makes it.
    async fn find_column(
        &self,
        exchange: &Exchange,
        token: &str,
        out_of: f64,
    ) -> Result<Url, Setback> {
        let Exchange { course, contest, platform } = exchange;
        let Some(all) = course.line_items.as_ref().filter(|_| course.may(LINE_ITEM_SCOPE)) else {
            return Err(no_column());
        };
        let (all, slug) = (http::address(all)?, &contest.slug);
        let request = self.http.request(Method::GET, all.clone())?.query(&[("resource_id", slug)]);
        let request = request
            .bearer_auth(token)
            .header("accept", "application/vnd.ims.lis.v2.lineitemcontainer+json");
        let known: Vec<LineItem> = http::send(request).await?.json()?;
        let column = match known.into_iter().find(|it| it.resource_id.as_ref() == Some(slug)) {
            Some(column) => column,
            None => {
                let new =
                    json!({"label": contest.name, "scoreMaximum": out_of, "resourceId": slug});
                let request = self.http.request(Method::POST, all)?.bearer_auth(token);
                let request = request.header("content-type", LINE_ITEM).header("accept", LINE_ITEM);
                http::send(request.body(new.to_string())).await?.json()?
            }
        };
        let url = http::address_from(&platform.shown.token_url, &column.id)?;
        let query =
            sqlx::query("UPDATE courses SET line_item = coalesce(line_item, $2) WHERE id = $1");
        query.bind(course.id).bind(url.as_str()).execute(&mut *self.db.connection().await?).await?;
        Ok(url)
    }

    /// A 404 for a score may be about its student or about its column. This forgets a column that a
    /// teacher has deleted, so that the next exchange finds or makes another.
    async fn require_column(
        &self,
        exchange: &Exchange,
        token: &str,
        column: &Url,
    ) -> Result<(), Setback> {
        if !exchange.course.may(LINE_ITEM_SCOPE) {
            return Ok(());
        }
        let request = self.http.request(Method::GET, column.clone())?.bearer_auth(token);
        match http::send(request.header("accept", LINE_ITEM)).await {
            Err(gone @ Setback { status: Some(404 | 410), .. }) => {
                let query = sqlx::query(
                    "UPDATE courses SET line_item = NULL WHERE (id, line_item) = ($1, $2)",
                );
                let query = query.bind(exchange.course.id).bind(column.as_str());
                query.execute(&mut *self.db.connection().await?).await?;
                Err(gone)
            }
            answer => answer.map(drop),
        }
    }

    /// Sends the scores that the gradebook lacks. False if its turn ended first.
    pub(crate) async fn send_marks(
        &self,
        exchange: &Exchange,
        released: &ReleasedMarks,
    ) -> Result<bool, Setback> {
        let (course, started) = (&exchange.course, Instant::now());
        // Those that were refused go last, so that they cannot use up the others' turn.
        let query = sqlx::query_as(
            "WITH moved AS (UPDATE course_members SET sent = NULL WHERE course_id = $1 AND sent_to IS DISTINCT FROM $2
                            AND sent IS NOT NULL)
             SELECT subject, owed FROM course_members WHERE course_id = $1 AND owed IS NOT NULL
             AND (owed, $2) IS DISTINCT FROM (sent, sent_to) ORDER BY error IS NOT NULL, subject",
        );
        let query = query.bind(course.id).bind(&course.line_item);
        let owed: Vec<(String, Json<Value>)> =
            query.fetch_all(&mut *self.db.connection().await?).await?;
        if owed.is_empty() {
            return Ok(true);
        }
        if !course.may(SCORE_SCOPE) {
            return Err(no_column());
        }
        let token = self.access_token(&exchange.platform.shown, &course.scopes.join(" ")).await?;
        let column = match &course.line_item {
            Some(column) => http::address(column)?,
            None => self.find_column(exchange, &token, maximum(released)).await?,
        };
        let mut refused = 0;
        for (subject, score) in &owed {
            if started.elapsed() > TURN && refused == 0 {
                return Ok(false);
            } else if started.elapsed() > TURN {
                break;
            }
            let error = match self.send_score(&token, &column, subject, score.0.clone()).await {
                Ok(()) => None,
                Err(Setback {
                    status: Some(status @ (400 | 404 | 409 | 410 | 422)),
                    cause,
                    ..
                }) => {
                    if matches!(status, 404 | 410) {
                        self.require_column(exchange, &token, &column).await?;
                    }
                    refused += 1;
                    Some(stored_cause::write(&cause))
                }
                Err(setback) => return Err(setback),
            };
            let query = sqlx::query(
                "UPDATE course_members SET error = $3, sent = CASE WHEN $3 IS NULL THEN $4 END, sent_to = $5
                 WHERE (course_id, subject) = ($1, $2)",
            );
            let query =
                query.bind(course.id).bind(subject).bind(error).bind(score).bind(column.as_str());
            query.execute(&mut *self.db.connection().await?).await?;
        }
        match refused {
            0 => Ok(true),
            count => {
                Err(cause!("marks-refused", "the platform refused some marks ({count})", count)
                    .into())
            }
        }
    }

    async fn send_score(
        &self,
        token: &str,
        column: &Url,
        subject: &str,
        mut score: Value,
    ) -> Result<(), Setback> {
        score["userId"] = subject.into();
        score["activityProgress"] = "Completed".into();
        score["gradingProgress"] = "FullyGraded".into();
        score["timestamp"] = Utc::now().to_rfc3339_opts(SecondsFormat::Millis, false).into();
        // Or Canvas takes it for work handed in now, and applies a late penalty of its own.
        score["https://canvas.instructure.com/lti/submission"] = json!({"new_submission": false});
        let request =
            self.http.request(Method::POST, scores_of(column.clone()))?.bearer_auth(token);
        let request = request.header("content-type", "application/vnd.ims.lis.v1.score+json");
        http::send(request.body(score.to_string())).await.map(drop)
    }
}

fn no_column() -> Setback {
    cause!(
        "no-column",
        "the platform offers no column for these marks: let the link accept grades there, and open it once"
    )
    .into()
}
