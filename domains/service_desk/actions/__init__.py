"""The service desk's actions: each is a button on a form, a tool and a verb of the desks."""
