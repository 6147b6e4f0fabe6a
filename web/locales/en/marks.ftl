field-marks = Marks
marking-about = Marking plays each version that counts on the secret seeds. If another version comes to count later, it is marked automatically. Students see their games once they can hand in no more, and their totals once you release them.
marking-tournaments = These milestones wait for their tournament to be chosen and to finish: { $names }.
marks-out-of = { $marks } / { $most }
marks-not-started =
    { $count ->
        [one] { $n } student has not started
       *[other] { $n } students have not started
    }
spread-title = How the marks are spread
spread-middle =
    { $count ->
        [one] { $n } student is marked. The mean is { $mean }, and the median { $median }.
       *[other] { $n } students are marked. The mean is { $mean }, and the median { $median }.
    }
gradebooks-title = A file for your gradebook:
gradebooks-left-out = These students are on no class list, so these files leave them out: { $logins }.
field-scale = Partial credit
hint-scale = In place of a pass, give marks in proportion to the mean points, between two numbers from 0 to 1.
field-scale_low = Points that earn nothing
field-scale_high = Points that earn all
field-places = Marks of each place
hint-places = From the first place, such as 10; 8; 6; 4. The last number is also for all later places. Left blank, marks are in proportion to the entries outranked.
field-tournament = Tournament
hint-tournament = You can announce the milestone now, and choose its tournament later.
field-changed_opponents = Opponents
hint-changed_opponents = If you change them, all of this milestone’s games are played again.
field-newest_opponents = Take the opponents’ newest versions
milestone-edit = Edit
milestone-new-rank = New milestone, by rank
milestone-or-rank = Or give marks by rank in a tournament
milestone-no-tournament = To be chosen later
milestone-rank-scale = Here, an entry’s points are the share of the other entries that it outranks.
milestone-by-rank = By rank in tournament #{ $id }.
milestone-by-rank-later = By rank in a tournament that is still to come.
milestone-places = From the first place down: { $places }.
milestone-outranked = Marks are in proportion to the entries that you outrank.
milestone-scale = Marks rise from none at { $low } points to all at { $high }.
field-late_until = Take late work until
hint-late_until = Optional. An entry gets the better of its in-time mark and its late one. Tournaments take only what was in time.
field-late_penalty = Penalty for each day begun, in per cent
hint-late_penalty = It is counted from the team’s own deadline.
late-until = Late work (−{ $percent }% a day) until
late-open = Late work only
late-now = Your deadline has passed. What you hand in now loses { $percent }% of its marks, and plays in no tournament. You keep the better of your in-time mark and your late one.
late-work = Late work
late-loss = −{ $percent }%
late-beside = Version { $version } was in time, and plays in tournaments. Late work is marked beside it, and the better mark counts.
late-alone = No version was in time, so this bot plays in no tournament. Late work is marked with its penalty.
field-adjustment = Marks to add
hint-adjustment = For this student alone. A negative number takes marks away.
field-comment = Comment
hint-comment = The student reads it once the marks are released.
field-feedback = Feedback for the team
hint-feedback = Markdown. The whole team reads it once the marks are released.
release-title = Release the marks
release-review = See Copying, then release
release-about = Once you have looked into the findings above, release the marks. Each student then sees their total, how it was made and your feedback. The totals also go to the contest’s courses.
release-closes = This contest has no deadline, so the release closes it.
release-confirm = Show every student their total now?
release-done = The marks are released.
release-withdraw = Take them back
release-withdraw-confirm = Hide the totals from students again? What was sent to a course stays there.
notice-released = Students now see their marks.
ruling-milestone_change = Milestone changed
ruling-adjustment = Adjustment
ruling-feedback = Feedback
ruling-marks_release = Marks released
ruling-marks_withdrawal = Marks taken back
