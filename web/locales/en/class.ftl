sign-on = Sign in with { $provider }
sign-on-rescue = Admins: sign in with a password
sign-on-down = The sign-on provider does not answer as it should. Try again in a few minutes, and tell the organiser if it lasts.
sign-on-refused = The sign-on was cancelled, took too long, or its answer could not be trusted. You are not signed in: try again from this page.
field-login_or_email = Login or e-mail address
field-real_name = Real name
field-first_name = First name
field-last_name = Last name
field-email = E-mail address
field-student_id = Student number
field-team = Team
field-logins = Accounts
field-class_list = Class list (CSV or .xlsx)
hint-class_list = As Moodle, Canvas, Classroom, Blackboard, Brightspace or your spreadsheet exports it. You see the rows before anything is made.
field-contest = Enrol them in
field-header = The first row holds titles
import-no-contest = No contest
import-about = Nothing has been made yet. Check what each column holds. Without a column of logins, they come from the e-mail addresses.
import-columns = Columns
import-column = Column
import-role = Holds
import-examples = First rows
import-preview = Preview
import-again = Update the preview
import-send =
    { $count ->
        [one] Import { $n } person
       *[other] Import { $n } people
    }
import-existing = has an account
import-done = The class is imported
import-no-passwords = There is no password to hand out: these people sign in through the provider, or as they already do.
role-ignore = Ignore
role-login = Login
role-name = Whole name
role-first_name = First name
role-last_name = Last name
role-email = E-mail address
role-student_id = Student number
role-team = Team
user-correct = Correct the name, address or number
users-choose = Choose { $login }
users-choose-all = Choose all on this page
users-delete-chosen = Delete the chosen accounts
users-delete-chosen-confirm = Delete every ticked account for good?
